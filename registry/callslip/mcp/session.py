"""One client's connection: where it works, and who it is."""

import os
import re

from callslip.hosts.known import HOSTS
from callslip.registry import Registry


class Session:
    def __init__(self, root: str | None, agent: str | None, trusted: bool) -> None:
        self.cwd, self.root, self.agent, self.trusted = os.getcwd(), root, agent, trusted
        self.client = ""
        self.open().close()  # a wrong folder or agent is reported at the start

    def open(self) -> Registry:
        """Opened for each call, so that an idle server holds no database and sees every change."""
        return Registry.for_host(self.cwd, self.root, self.agent, self.trusted)

    @property
    def source(self) -> str:
        """The `source` of what this client saves. Clients add to their host's name: `codex-mcp-client`."""
        name = re.sub(r"[^a-z0-9]+", "-", self.client.lower())[:40].strip("-")
        return next((host for host in HOSTS if name.startswith(host)), name or "mcp")
