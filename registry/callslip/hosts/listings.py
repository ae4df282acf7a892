"""What each host lists for the model by itself, given its settings."""

import glob
import os
import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from callslip.hosts import claude_code
from callslip.hosts.known import HOSTS
from callslip.hosts.settings import layered_settings, setting

# The characters that a host's list of skills may take, less what its bundled skills take.
_CLAUDE_BUNDLED = 6_900
_CLAUDE_LARGE_WINDOW, _CLAUDE_SMALL_WINDOW = 30_000, 8_000
_CODEX_ROOM = 19_000


class Listed(NamedTuple):
    name: str
    folder_name: str
    description: str
    path: str
    has_paths: bool


def described_skills(host: str, top: str, skills: list[Listed], model: str) -> set[str]:
    """The paths of those of the host's own skills whose descriptions are sure to reach the model."""
    choose = _CHOOSERS.get(host)
    return {skill.path for skill in (choose(top, skills, model) if choose and skills else ())}


def lists_skills_for(host: str, top: str, agent: str) -> bool:
    """Claude Code lists skills only for a subagent that has its Skill tool."""
    if host != "claude-code" or agent in ("", "general-purpose", "fork", *HOSTS[host].bare_subagents):
        return True
    header = _subagent_header(top, agent)
    tools, denied = (_header_value(header, key) for key in ("tools", "disallowedTools"))
    return bool(header) and (not tools or "Skill" in tools) and "Skill" not in denied


def sends_agent_memory(host: str, top: str, agent: str, folder: str) -> bool:
    """Whether `folder` is the one that a Claude Code subagent's `memory` key names."""
    if host != "claude-code":
        return False
    places = {
        "user": (HOSTS[host].home(), "agent-memory"),
        "project": (top, ".claude", "agent-memory"),
        "local": (top, ".claude", "agent-memory-local"),
    }
    place = places.get(_header_value(_subagent_header(top, agent), "memory").strip("'\""))
    return place is not None and folder == os.path.join(*place, agent)


def expands(host: str, top: str, name: str, path: str) -> bool:
    """Whether naming one of the host's own skills in a prompt makes the host send it."""
    return host != "codex" or not {name, path} & _codex_disabled(codex_settings(top))


def unlisted_bundled_skills(host: str, top: str) -> list[str]:
    """The files of Codex's own skills, if its list is switched off: no entry of ours stands for them."""
    if host != "codex":
        return []
    settings = codex_settings(top)
    if setting(settings, "skills", "include_instructions") is not False:
        return []
    disabled = _codex_disabled(settings)
    folders = glob.glob(os.path.join(glob.escape(HOSTS[host].expand("@/skills/.system")), "*"))
    return [
        path
        for folder in sorted(folders)
        if os.path.isfile(path := os.path.join(folder, "SKILL.md"))
        and not {os.path.basename(folder), path} & disabled
        and "allow_implicit_invocation: false" not in _text(os.path.join(folder, "agents", "openai.yaml"))
    ]


def codex_settings(top: str) -> dict[str, Any]:
    return _settings("codex", top, ".codex", "config.toml")


def sent_memory_index(host: str, top: str, text: str) -> str:
    """The part of its own MEMORY.md that a host sends."""
    if host != "claude-code":
        return text
    switched_off = layered_settings(claude_code.settings_files(top)).get("autoMemoryEnabled") is False
    if switched_off or os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY") == "1":
        return ""
    return claude_code.loaded_memory_index(text)


def _text(path: str) -> str:
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return file.read()
    except OSError:
        return ""


def _subagent_header(top: str, agent: str) -> str:
    folders = (os.path.join(top, ".claude"), HOSTS["claude-code"].home())
    texts = (_text(os.path.join(folder, "agents", f"{agent}.md")) for folder in folders)
    return next(filter(None, texts), "").partition("\n---")[0]


def _header_value(header: str, key: str) -> str:
    found = re.search(rf"^{key}:(.*(?:\n[ \t-].*)*)", header, re.MULTILINE)
    return found[1].strip() if found else ""


def _all_or_none(skills: list[Listed], room: int, each: int) -> list[Listed]:
    """Over its budget a host drops or cuts descriptions, and does not tell whose."""
    return skills if sum(len(skill.name) + len(skill.description) + each for skill in skills) <= room else []


def _holds(value: Any, item: str) -> bool:
    return isinstance(value, list) and item in value


def _claude_code(top: str, skills: list[Listed], model: str) -> list[Listed]:
    settings = layered_settings(claude_code.settings_files(top))
    if _holds(setting(settings, "permissions", "deny"), "Skill"):
        return []
    shown = [
        skill
        for skill in skills
        if not skill.has_paths
        and (":" in skill.name or setting(settings, "skillOverrides", skill.folder_name) in (None, "on"))
    ]
    return _all_or_none(shown, _claude_budget(settings, model) - _CLAUDE_BUNDLED, each=5)


def _claude_budget(settings: dict[str, Any], model: str) -> int:
    variable = "SLASH_COMMAND_TOOL_CHAR_BUDGET"
    if (chosen := str(os.environ.get(variable) or setting(settings, "env", variable))).isdecimal():
        return int(chosen)
    model = model or os.environ.get("ANTHROPIC_MODEL") or str(settings.get("model", "default"))
    large = any(mark in model for mark in ("default", "opus", "[1m]"))
    fraction = settings.get("skillListingBudgetFraction")
    scale = fraction * 100 if isinstance(fraction, float) else 1
    return int((_CLAUDE_LARGE_WINDOW if large else _CLAUDE_SMALL_WINDOW) * scale)


def _settings(host: str, top: str, folder: str, *names: str) -> dict[str, Any]:
    folders = (HOSTS[host].home(), os.path.join(top, folder))
    return layered_settings(os.path.join(place, name) for place in folders for name in names)


def _codex(top: str, skills: list[Listed], model: str) -> list[Listed]:
    settings = codex_settings(top)
    sends_descriptions = setting(settings, "features", "omit_skill_descriptions") is False
    if not sends_descriptions or setting(settings, "skills", "include_instructions") is False:
        return []
    off = _codex_disabled(settings)
    return _all_or_none(
        [skill for skill in skills if not {skill.name, skill.path} & off], _CODEX_ROOM, each=50
    )


def _codex_disabled(settings: dict[str, Any]) -> set[str]:
    """Names and paths."""
    rows = setting(settings, "skills", "config")
    off = [row for row in rows if setting(row, "enabled") is False] if isinstance(rows, list) else []
    return {str(row.get("path") or row.get("name")) for row in off}


def _gemini(top: str, skills: list[Listed], model: str) -> list[Listed]:
    settings = _settings("gemini", top, ".gemini", "settings.json")
    if setting(settings, "skills", "enabled") is False:
        return []
    return [skill for skill in skills if not _holds(setting(settings, "skills", "disabled"), skill.name)]


def _opencode(top: str, skills: list[Listed], model: str) -> list[Listed]:
    settings = _settings("opencode", top, "", "opencode.json", "opencode.jsonc", ".opencode/opencode.json")
    rules = setting(settings, "permission", "skill")
    rules = rules if isinstance(rules, dict) else {"*": rules}
    patterns = [pattern for pattern in rules if set(pattern) & set("*?")]
    order = {pattern: position for position, pattern in enumerate(rules)}

    def is_denied(name: str) -> bool:
        fitting = [pattern for pattern in patterns if fnmatchcase(name, pattern)] + [name] * (name in rules)
        return bool(fitting) and rules[max(fitting, key=order.__getitem__)] == "deny"

    external_off = os.environ.get("OPENCODE_DISABLE_EXTERNAL_SKILLS") == "1"
    return [s for s in skills if not is_denied(s.name) and ("opencode" in s.path or not external_off)]


_CHOOSERS: dict[str, Callable[[str, list[Listed], str], list[Listed]]] = {
    "claude-code": _claude_code,
    "codex": _codex,
    "gemini": _gemini,
    "opencode": _opencode,
}
