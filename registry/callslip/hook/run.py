"""One host event in, that host's reply out. Whatever goes wrong, the host's turn goes on."""

from __future__ import annotations

import gc
import os
import sys

from callslip.errors import CallslipError, UsageError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callslip.hook.dialects import Dialect
    from callslip.registry import Registry

_PATIENCE = 3.0  # seconds of indexing, after which a hook serves what it has
_WITH_A_VALUE = ("-C", "--root", "--agent", "--host", "--part")
_PARTS = ("", "all", "standing", "skills", "personal", "project", "restored")


def run(arguments: list[str]) -> None:
    gc.disable()  # the process is too short-lived to need it
    options: dict[str, str] = {}
    try:
        _parse(arguments, options)
        _serve(options)
    except BaseException as error:
        _report(options, error)


def _parse(arguments: list[str], options: dict[str, str]) -> None:
    words = iter(arguments)
    for word in words:
        name, equals, value = word.partition("=")
        if name in _WITH_A_VALUE:
            options[name] = value if equals else next(words, "")
        elif word in ("hook", "--project"):
            options[word] = "yes"
        else:
            raise UsageError(f"the hook has no option {word}")
    if options.get("--part", "") not in _PARTS:
        raise UsageError(f"--part is one of {', '.join(_PARTS[1:])}")


def _serve(options: dict[str, str]) -> None:
    from callslip.hook.dialects import DIALECTS
    from callslip.hook.wire import read_payload, write_reply
    from callslip.registry import Registry

    if options.get("--host") not in DIALECTS:
        raise UsageError(f"the hook needs --host, one of {', '.join(DIALECTS)}")
    event = DIALECTS[options["--host"]](read_payload())
    if not event.moment:
        return
    cwd = options.setdefault("-C", event.cwd if os.path.isdir(event.cwd) else os.getcwd())
    agent = options.get("--agent") or event.agent.replace("/", "-").replace("\\", "-").strip(".")
    with Registry.for_host(cwd, options.get("--root"), agent, "--project" in options, _PATIENCE) as registry:
        if text := _answer(registry, event, options):
            write_reply(event.reply(text))
    if registry.state.fault:
        raise CallslipError(registry.state.fault)


def _answer(registry: Registry, event: Dialect, options: dict[str, str]) -> str:
    from callslip.hook.dialects import PROMPT, START

    project = registry.library.project
    # With no session to tell by, sending a thing again is better than never sending it.
    session = event.session or os.urandom(8).hex()
    conversation = registry.conversation(options["--host"], session, event.agent_id)
    if event.moment == START:
        return conversation.start(
            event.source, options.get("--part", ""), event.model, event.transcript_size()
        )
    if event.moment == PROMPT:
        return conversation.prompt(event.prompt, event.transcript_size())
    files = [project.absolute(path) for path in event.files(event.cwd or project.cwd)]
    loaded = event.loaded_entry()
    return conversation.touch(files, loaded) if files or loaded else ""


def _report(options: dict[str, str], error: BaseException) -> None:
    try:
        import traceback

        from callslip.state.notes import leave_note

        expected = isinstance(error, CallslipError)
        message = str(error) if expected else f"{type(error).__name__}: {error}"
        detail = "" if expected else "".join(traceback.format_exception(error))
        leave_note(options.get("--host", ""), os.path.abspath(options.get("-C", "")), message, detail)
        print(f"callslip hook: {message}", file=sys.stderr, flush=True)
    except BaseException:
        pass  # there is nobody left to tell
