"""The settings that take the skills that Callslip serves out of a host's own list, and no others."""

from callslip.connect.documents import Table
from callslip.entries.model import Entry
from callslip.entries.placement import stem_of
from callslip.hosts.known import HOSTS
from callslip.hosts.listings import codex_settings
from callslip.hosts.settings import setting
from callslip.index.library import Library

LEAN_HOSTS = ("claude-code", "codex", "gemini", "opencode")
CODEX_LIST_OFF = {"skills": {"include_instructions": False}}


def served_skills(library: Library, host: str) -> list[Entry]:
    """Those that the host lists and that we can stand in for.

    A skill that needs the host's machinery must stay invocable, and a plugin's cannot be hidden.
    """
    return [
        skill
        for skill in library.everything("skill")
        if skill.status in ("active", "copy")
        and host in skill.readers
        and not (skill.needs_host and HOSTS[host].skill_tool)
        and not (host == "claude-code" and ":" in skill.name)
        and not set(skill.name) & set("*?")
    ]


def hiding(host: str, skills: list[Entry]) -> Table:
    names = sorted({skill.name for skill in skills})
    if host == "claude-code":
        return {"skillOverrides": dict.fromkeys(sorted(map(stem_of, skills)), "user-invocable-only")}
    if host == "codex":
        return {"skills": {"config": [{"path": skill.path, "enabled": False} for skill in skills]}}
    if host == "gemini":
        return {"skills": {"disabled": names}}
    return {"permission": {"skill": dict.fromkeys(names, "deny")}}


def may_switch_codex_list_off(library: Library) -> bool:
    """The hook names Codex's bundled skills in the list's stead, but it knows nothing of plugins."""
    plugins = setting(codex_settings(library.project.top), "plugins")
    has_plugins = isinstance(plugins, dict) and any(
        setting(p, "enabled") is not False for p in plugins.values()
    )
    unread = any(problem.lost and problem.path.endswith("SKILL.md") for problem in library.problems())
    return not has_plugins and not unread
