"""Reading a host's own settings files, which may be missing, commented or broken."""

import json
import re
import tomllib
from collections.abc import Iterable
from typing import Any

_STRING = r'"(?:[^"\\]|\\.)*"'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?\*/", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*[}}\]])")


def read_settings(path: str) -> dict[str, Any]:
    """The table in a JSON or TOML file. One that the host could not read either counts as empty."""
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read()
        if path.endswith(".toml"):
            return tomllib.loads(text)
        table = json.loads(_TRAILING_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text)))
    except (OSError, ValueError, RecursionError):
        return {}
    return table if isinstance(table, dict) else {}


def layered_settings(paths: Iterable[str]) -> dict[str, Any]:
    """Several files merged table by table, later ones winning."""
    merged: dict[str, Any] = {}
    for path in paths:
        _merge(merged, read_settings(path))
    return merged


def setting(table: object, *keys: str) -> Any:
    """A nested value, or None."""
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table


def _merge(into: dict[str, Any], table: dict[str, Any]) -> None:
    for key, value in table.items():
        if isinstance(value, dict) and isinstance(into.get(key), dict):
            _merge(into[key], value)
        elif isinstance(value, list) and isinstance(into.get(key), list):
            into[key] += value
        else:
            into[key] = value
