"""Each host's events and replies, in Callslip's terms."""

from __future__ import annotations

import os

from callslip.hook.touched import shows_one_file, touched_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar

START, PROMPT, TOOL = "start", "prompt", "tool"
DELEGATE, RETURN = "delegate", "return"  # around a subagent whose events look like its parent's


class Dialect:
    """One event, in the form that Claude Code and Codex share."""

    host: ClassVar[str]
    moments: ClassVar[dict[str, str]] = {
        "SessionStart": START,
        "SubagentStart": START,
        "UserPromptSubmit": PROMPT,
        "PreToolUse": TOOL,
        "PostToolUse": TOOL,
        "PostToolUseFailure": TOOL,
    }
    skill_tools: ClassVar[tuple[str, ...]] = ()
    file_tools: ClassVar[tuple[str, ...]] = ()  # after these, the host adds a file's own rules by itself
    keeps = False  # the host takes the opening text anew for each request
    opens = False  # no start event can carry the opening text, so the first reply does
    hides_subagents = False
    compaction = ""  # names the latest compaction, for a host that has no event after one

    def __init__(self, payload: dict[str, Any]) -> None:
        self.payload = payload
        self.name = self.text("hook_event_name")
        self.session = self.text("session_id")
        self.cwd = self.text("cwd")
        self.agent_id, self.agent = self.text("agent_id"), self.text("agent_type")
        self.source = self.text("source") or "startup"
        self.model = self.text("model")
        self.prompt = self.text("prompt")
        self.tool = self.text("tool_name")
        self.arguments = self.table("tool_input")
        self.translate()

    def translate(self) -> None:
        """Fill in what this host names differently."""

    @property
    def moment(self) -> str | None:
        return self.moments.get(self.name)

    def value(self, *keys: str) -> object:
        found: object = self.payload
        for key in keys:
            found = found.get(key) if isinstance(found, dict) else None
        return found

    def text(self, *keys: str) -> str:
        return as_text(self.value(*keys))

    def table(self, *keys: str) -> dict[str, Any]:
        found = self.value(*keys)
        return found if isinstance(found, dict) else {}

    def files(self, cwd: str) -> list[str]:
        return touched_files(self.arguments, cwd)

    def host_adds_rules(self) -> bool:
        return self.tool in self.file_tools

    def loaded_entry(self) -> str:
        """The name of the entry whose body this tool call brought, if any."""
        name = as_text(self.arguments.get("skill") or self.arguments.get("name"))
        if self.tool in self.skill_tools:
            return f"skill:{name}"
        whole = not (self.arguments.get("section") or self.arguments.get("file"))
        return name if whole and "callslip" in self.tool and "load" in self.tool else ""

    def parent(self) -> tuple[str, str] | None:
        """The session and agent whose context this new one is a copy of."""
        return None

    def survivors(self) -> str:
        """What compaction has left in the context, as far as can be told."""
        return ""

    def transcript_size(self) -> int:
        try:
            return os.stat(self.text("transcript_path")).st_size
        except (OSError, ValueError):
            return 0

    def reply(self, opening: str, turn: str) -> dict[str, Any]:
        return {"hookSpecificOutput": {"hookEventName": self.name, "additionalContext": opening + turn}}


class ClaudeCode(Dialect):
    host = "claude-code"
    skill_tools = ("Skill",)
    file_tools = ("Read", "Edit", "MultiEdit", "Write", "NotebookEdit")

    def host_adds_rules(self) -> bool:
        if self.name == "PostToolUseFailure":
            return False
        return self.tool in self.file_tools or shows_one_file(
            as_text(self.arguments.get("command")), self.cwd
        )

    def parent(self) -> tuple[str, str] | None:
        return (self.session, "") if self.agent == "fork" else None


class Codex(Dialect):
    host = "codex"

    def parent(self) -> tuple[str, str] | None:
        from callslip.hook.transcripts import codex_fork_origin

        origin = codex_fork_origin(self.text("transcript_path")) if self.source != "compact" else ""
        if not origin:
            return None
        return (self.session, origin) if self.agent_id and origin != self.session else (origin, "")


def as_text(value: object) -> str:
    """JSON can carry half of a surrogate pair, which SQLite and UTF-8 cannot."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""


def read_event(host: str, payload: dict[str, Any], part: str) -> Dialect:
    """`host` is the one whose settings name the hook. Cursor and Copilot run Claude Code's hooks too."""
    if host == "claude-code":
        host = _sender(payload)
    if host in ("claude-code", "codex"):
        return ClaudeCode(payload) if host == "claude-code" else Codex(payload)
    from callslip.hook.other_dialects import DIALECTS

    event = DIALECTS[host](payload)
    event.opens |= host == "gemini" and part == "all"
    return event


def _sender(payload: dict[str, Any]) -> str:
    if "cursor_version" in payload:
        return "cursor"
    if "CLAUDECODE" in os.environ:
        return "claude-code"
    if "CURSOR_VERSION" in os.environ:
        return "cursor"
    return "copilot" if "timestamp" in payload else "claude-code"
