"""`callslip mcp`"""

import sys

import click

from callslip.cli.front_ends import front_end
from callslip.cli.support import where


@click.command("mcp")
@click.option(
    "--project", is_flag=True, help="The project's own settings run this server, so it needs no trust."
)
def command(project: bool) -> None:
    """Serve the registry to an MCP client, over stdio.

    `connect` sets it up. In any other client, use the command below.

    \b
    Example:
      callslip -C /path/to/project mcp
    """
    sys.exit(front_end("mcp")(where().root, where().agent, trusted=project))
