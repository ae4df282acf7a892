"""What each host lists for the model by itself, given its settings."""

import os
from collections.abc import Callable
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


def sent_memory_index(host: str, top: str, text: str) -> str:
    """The part of its own MEMORY.md that a host sends."""
    if host != "claude-code":
        return text
    switched_off = layered_settings(claude_code.settings_files(top)).get("autoMemoryEnabled") is False
    if switched_off or os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY") == "1":
        return ""
    return claude_code.loaded_memory_index(text)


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
    settings = _settings("codex", top, ".codex", "config.toml")
    sends_descriptions = setting(settings, "features", "omit_skill_descriptions") is False
    if not sends_descriptions or setting(settings, "skills", "include_instructions") is False:
        return []
    off = [
        setting(c, "name")
        for c in setting(settings, "skills", "config") or ()
        if setting(c, "enabled") is False
    ]
    return _all_or_none([skill for skill in skills if skill.name not in off], _CODEX_ROOM, each=50)


def _gemini(top: str, skills: list[Listed], model: str) -> list[Listed]:
    settings = _settings("gemini", top, ".gemini", "settings.json")
    if setting(settings, "skills", "enabled") is False:
        return []
    return [skill for skill in skills if not _holds(setting(settings, "skills", "disabled"), skill.name)]


def _opencode(top: str, skills: list[Listed], model: str) -> list[Listed]:
    settings = _settings("opencode", top, "", "opencode.json", "opencode.jsonc")
    if setting(settings, "permission", "skill") == "deny":
        return []
    external_off = os.environ.get("OPENCODE_DISABLE_EXTERNAL_SKILLS") == "1"
    return [skill for skill in skills if "opencode" in skill.path or not external_off]


_CHOOSERS: dict[str, Callable[[str, list[Listed], str], list[Listed]]] = {
    "claude-code": _claude_code,
    "codex": _codex,
    "gemini": _gemini,
    "opencode": _opencode,
}
