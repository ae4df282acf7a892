"""`callslip completion`"""

import click
from click.shell_completion import get_completion_class


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def command(shell: str) -> None:
    """Print the script that completes commands and entry names.

    \b
    Examples:
      eval "$(callslip completion bash)"      in ~/.bashrc
      eval "$(callslip completion zsh)"       in ~/.zshrc
      callslip completion fish | source       in ~/.config/fish/config.fish
    """
    completer = get_completion_class(shell)
    assert completer is not None
    program = click.get_current_context().find_root().command
    click.echo(completer(program, {}, "callslip", "_CALLSLIP_COMPLETE").source())
