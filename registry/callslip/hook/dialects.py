"""Each host's events and replies, in Callslip's terms."""

from __future__ import annotations

import os

from callslip.hook.touched import touched_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar

START, PROMPT, TOOL = "start", "prompt", "tool"


class Dialect:
    """One event, in the form that Claude Code and Codex share."""

    moments: ClassVar[dict[str, str]] = {
        "SessionStart": START,
        "SubagentStart": START,
        "UserPromptSubmit": PROMPT,
        "PreToolUse": TOOL,
        "PostToolUse": TOOL,
    }

    def __init__(self, payload: dict[str, Any]) -> None:
        self.payload = payload
        self.name = self.text("hook_event_name")
        self.moment = self.moments.get(self.name)
        self.session = self.text("session_id")
        self.cwd = self.text("cwd")
        self.agent_id, self.agent = self.text("agent_id"), self.text("agent_type")
        self.source = self.text("source") or "startup"
        self.model = self.text("model")
        self.prompt = self.text("prompt")
        self.tool = self.text("tool_name")
        arguments = payload.get("tool_input")
        self.arguments = arguments if isinstance(arguments, dict) else {}

    def text(self, key: str) -> str:
        return _text(self.payload.get(key))

    def files(self, cwd: str) -> list[str]:
        return touched_files(self.arguments, cwd)

    def loaded_entry(self) -> str:
        """The name of the entry whose body this tool call brought, if any."""
        if self.tool == "Skill":
            return f"skill:{_text(self.arguments.get('skill'))}"
        whole = not (self.arguments.get("section") or self.arguments.get("file"))
        return (
            _text(self.arguments.get("name"))
            if whole and "callslip" in self.tool and "load" in self.tool
            else ""
        )

    def transcript_size(self) -> int:
        try:
            return os.stat(self.text("transcript_path")).st_size
        except (OSError, ValueError):
            return 0

    def reply(self, text: str) -> dict[str, Any]:
        return {"hookSpecificOutput": {"hookEventName": self.name, "additionalContext": text}}


def _text(value: object) -> str:
    """JSON can carry half of a surrogate pair, which SQLite and UTF-8 cannot."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""


DIALECTS: dict[str, type[Dialect]] = {"claude-code": Dialect, "codex": Dialect}
