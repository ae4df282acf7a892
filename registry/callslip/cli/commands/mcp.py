"""`callslip mcp`"""

import sys
from contextlib import redirect_stdout

import click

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
    from callslip.mcp.server import serve
    from callslip.mcp.session import Session

    session = Session(where().root, where().agent, trusted=project)
    output = sys.stdout.buffer
    with redirect_stdout(sys.stderr):  # a stray print would corrupt the protocol
        serve(session, sys.stdin.buffer, output)
