"""Where Claude Code keeps a project's memories, and its plugins' skills."""

import os
import re
from collections.abc import Iterator
from typing import Any

from callslip.hosts.known import HOSTS
from callslip.hosts.settings import layered_settings, read_settings, setting

MEMORY_INDEX_LINES = 200
MEMORY_INDEX_CHARACTERS = 25_000
_LONGEST_SLUG = 200


def slug(path: str) -> str:
    """Claude Code's folder name for a path. It works on UTF-16 code units, as JavaScript does."""
    units = memoryview(path.encode("utf-16", "surrogatepass")).cast("H")[1:]
    name = re.sub(r"[^A-Za-z0-9]", "-", "".join(map(chr, units)))
    if len(name) <= _LONGEST_SLUG:
        return name
    checksum = 0
    for unit in units:
        checksum = (checksum * 31 + unit + 2**31) % 2**32 - 2**31
    return f"{name[:_LONGEST_SLUG]}-{_base36(abs(checksum))}"


def _base36(number: int) -> str:
    rest, digit = divmod(number, 36)
    return (_base36(rest) if rest else "") + "0123456789abcdefghijklmnopqrstuvwxyz"[digit]


def settings_files(top: str) -> list[str]:
    """The user's, the team's and the user's for this project, in rising precedence."""
    project = os.path.join(top, ".claude")
    return [
        os.path.join(HOSTS["claude-code"].home(), "settings.json"),
        os.path.join(project, "settings.json"),
        os.path.join(project, "settings.local.json"),
    ]


def memory_folder(main: str, settings: dict[str, Any]) -> str:
    chosen = settings.get("autoMemoryDirectory")
    if isinstance(chosen, str) and os.path.isabs(folder := os.path.expanduser(chosen)):
        return os.path.normpath(folder)
    named = os.environ.get("CLAUDE_CONFIG_DIR") and os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME")
    return os.path.join(HOSTS["claude-code"].home(), "projects", named or slug(main), "memory")


def loaded_memory_index(text: str) -> str:
    """The part of a MEMORY.md that reaches the model: whole lines, up to both of the limits."""
    kept = "".join(text.splitlines(keepends=True)[:MEMORY_INDEX_LINES])
    if len(kept) > MEMORY_INDEX_CHARACTERS:
        return kept[: kept.rfind("\n", 0, MEMORY_INDEX_CHARACTERS) + 1]
    return kept


def plugin_list() -> str:
    return os.path.join(HOSTS["claude-code"].home(), "plugins", "installed_plugins.json")


def enabled_plugins(top: str, main: str) -> Iterator[tuple[str, str, str]]:
    """The name, scope and folder of each plugin that is switched on for this project."""
    enabled = layered_settings(settings_files(top)).get("enabledPlugins")
    plugins = read_settings(plugin_list()).get("plugins")
    for plugin, installs in sorted(plugins.items()) if isinstance(plugins, dict) else ():
        if setting(enabled, plugin) is not True or not isinstance(installs, list):
            continue
        for install in installs:
            folder, project = setting(install, "installPath"), setting(install, "projectPath")
            if isinstance(folder, str) and (not project or os.path.realpath(str(project)) in (top, main)):
                yield plugin.partition("@")[0], "local" if project else "user", folder


def plugin_manifest(folder: str) -> str:
    return os.path.join(folder, ".claude-plugin", "plugin.json")


def plugin_skill_folders(folder: str) -> list[str]:
    listed = read_settings(plugin_manifest(folder)).get("skills")
    names = ["skills", *(listed if isinstance(listed, list) else [listed])]
    return [os.path.normpath(os.path.join(folder, name)) for name in names if isinstance(name, str)]
