"""One declaration for each key, from which the footer, the help and the command palette are all made."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from textual.binding import Binding
from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.screen import Screen
from textual.widgets import Input


def key(keys: str, action: str, title: str, explanation: str, footer: str = "") -> Binding:
    """`title` is `Group: Action`. With a `footer` word, the key is shown there.

    Priority makes each key's action run before the next key is looked at, however fast they come.
    """
    return Binding(keys, action, footer, show=bool(footer), priority=True, tooltip=explanation, id=title)


def keys_of(screen: Screen[Any]) -> dict[str, list[Binding]]:
    """The bindings for each title. A screen's own come before those that it inherits, and replace them."""
    titled: dict[str, list[Binding]] = {}
    for owner in type(screen).__mro__:
        for binding in vars(owner).get("BINDINGS", ()):
            if isinstance(binding, Binding) and binding.id and binding.id not in titled:
                titled[binding.id] = list(Binding.make_bindings([binding]))
    return titled


def footer_keys(screen: Screen[Any]) -> list[Binding]:
    return [binding for binding, *_ in keys_of(screen).values() if binding.description]


class KeyCommands(Provider):
    async def discover(self) -> Hits:
        for title, run, explanation in self._commands():
            yield DiscoveryHit(title, run, help=explanation)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for title, run, explanation in self._commands():
            if score := matcher.match(title):
                yield Hit(score, matcher.highlight(title), run, help=explanation)

    def _commands(self) -> Iterator[tuple[str, partial[Any], str]]:
        for title, (binding, *_) in ({} if self.screen.is_modal else keys_of(self.screen)).items():
            explanation = f"{binding.tooltip} ({self.app.get_key_display(binding)})"
            yield title, partial(self._run, binding.action), explanation

    async def _run(self, action: str) -> None:
        if isinstance(self.screen.focused, Input):  # where actions are switched off
            self.screen.set_focus(self.screen.query_one("Rows"))
        await self.screen.run_action(action)
