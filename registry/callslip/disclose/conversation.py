"""Delivery through a conversation: each thing once, and again only when the context has lost it."""

from __future__ import annotations

import os
import time

from callslip.disclose import mentions
from callslip.disclose.fitting import HINT, POINTER, SECTIONS, WHOLE
from callslip.disclose.markup import plural, size, wrap
from callslip.disclose.match import MOST_HINTS, Matcher
from callslip.disclose.rules import unsaid
from callslip.state.ledger import Ledger, Sent
from callslip.state.usage import record_use

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from callslip.entries.model import Entry
    from callslip.hosts.known import Host
    from callslip.index.library import Library
    from callslip.state.store import State

BY_HOST = "host"  # the host, or the agent through a tool, loaded the entry
IN_CONTEXT = frozenset((WHOLE, SECTIONS, BY_HOST))
TURNS = "restored"  # the part that holds what prompts and files called for

# A context counts as long after this many prompts, or this much transcript: about half a small window.
_LONG_TURNS = 15
_LONG_TRANSCRIPT = 500_000
_REMINDER = (
    "If this conversation taught you something lasting, save it now with the callslip `remember` tool."
)
_UNREAD = "Callslip is still indexing, and does not serve {} yet. `callslip list` finishes the job."
_UNTRUSTED = (
    "This repository's own skills, memories and rules are not served until the user runs `callslip trust`."
)


class Conversation:
    """One context of one host. Each method answers an event with the text to add."""

    def __init__(self, library: Library, state: State, host: Host, session: str, agent: str) -> None:
        self.library, self.state, self.host = library, state, host
        self.ledger = Ledger(state, host.name, session, agent)
        self.began = time.time() - time.process_time()  # about when this process started

    def start(
        self, source: str, part: str = "", model: str = "", transcript: int = 0, keep: bool = False
    ) -> str:
        """`part` is one of PARTS, "all" for each in its own budget, or empty for all in one reply."""
        from callslip.disclose.opening import Opening

        self._refresh(f"start:{source}", self.ledger.files_in_hand(), thorough=True)
        return Opening(self, source, model, transcript, keep).text(part)

    def prompt(self, text: str, transcript: int = 0) -> str:
        """`transcript` is the size of the host's record of the conversation, if it has one."""
        project, ledger = self.library.project, self.ledger
        named = (project.absolute(word[1:]) for word in mentions.marked(mentions.prose(text), "@"))
        attached = list(filter(os.path.isfile, named))
        self._refresh("prompt", [*ledger.files_in_hand(), *attached])

        def answer() -> str:
            with ledger:
                ledger.turn += 1
                matcher = Matcher(self.library, text, [*ledger.files, *attached], ledger.previous)
                matcher.run()
                self._record_expanded(matcher, text)
                # Words with digits are left out, so that no key or token is kept.
                ledger.previous = " ".join([word for word in matcher.words[:60] if word.isalpha()])
                return self._give(matcher, self.notices() + self._reminder(transcript), self._new_standing())

        return self.library.healing(answer)

    def touch(self, paths: Sequence[str], skill: str = "") -> str:
        """After a tool has read or changed the absolute `paths`, or has loaded the entry named `skill`."""
        self._refresh("tool", paths)

        def answer() -> str:
            library = self.library
            loaded = [library.at(path) for path in paths if path.endswith("SKILL.md")]
            loaded += (
                [entry for entry in library.named(skill)[:1] if entry.status == "active"] if skill else []
            )
            with self.ledger as ledger:
                ledger.files = [*(path for path in ledger.files if path not in paths), *paths]
                for entry in filter(None, loaded):
                    self._record_loaded(entry, "the agent loaded it")
                matcher = Matcher(library, "", paths)
                matcher.run()
                return self._give(matcher, "", [])

        return self.library.healing(answer)

    def has(self, entry: Entry, levels: frozenset[str] = IN_CONTEXT) -> bool:
        return bool(self.ledger.levels(entry.path, entry.version) & levels)

    def send(self, bodies: Sequence[Entry], hints: Sequence[Entry], budget: int, why: dict[int, str]) -> str:
        """Fit the entries into a budget, and record what was sent."""
        if not bodies and not hints:
            return ""
        from callslip.disclose.turn import compose

        fitted = compose(self.library, bodies, hints, budget, self.host)
        fitted.pieces = [
            p for p in fitted.pieces if p.level != POINTER or not self.has(p.entry, frozenset([POINTER]))
        ]
        for piece in fitted.pieces:
            self.record(
                TURNS, piece.entry, piece.level, why.get(piece.entry.id, "imported"), size(piece.text)
            )
        return fitted.text if fitted.pieces else ""

    def record(self, part: str, entry: Entry, level: str, reason: str, length: int) -> None:
        self.ledger.record(Sent(part, entry.path, entry.key, entry.version, level), reason, length)

    def notices(self) -> str:
        view = self.library.view
        unread = _UNREAD.format(plural(view.unread, "file"))
        return self._notice("untrusted", _UNTRUSTED, view.untrusted) + self._notice(
            "unread", unread, view.unread > 0
        )

    def _notice(self, name: str, line: str, due: bool) -> str:
        if not due or self.ledger.levels(name):
            return ""
        text = wrap("note", line)
        self.ledger.record(Sent("notices", name, name, "", "notice"), line, size(text))
        return text

    def _refresh(self, event: str, paths: Sequence[str], thorough: bool = False) -> None:
        self.library.refresh(paths, thorough)
        self.ledger.event, self.ledger.project = event, self.library.view.project_key

    def _give(self, matcher: Matcher, notices: str, standing: list[Entry]) -> str:
        library, match = self.library, matcher.match
        direct = [rule for rule in match.rules if rule.id in matcher.path_rules]
        rules = unsaid(library, direct, self.host)
        bodies = [entry for entry in dict.fromkeys([*standing, *rules, *match.load]) if not self.has(entry)]
        hints = [hit for hit in match.hint if not self.has(hit, IN_CONTEXT | {HINT, POINTER})][:MOST_HINTS]
        why = {number: f"covers {path}" for number, path in matcher.path_rules.items()}
        why |= {entry.id: "standing text that is new or changed" for entry in standing}
        why |= {hit.id: hit.reason for hit in (*match.hint, *match.load)}
        text = self.send(bodies, hints, library.config.budgets["turn"] - size(notices), why)
        record_use(self.ledger.db, self.ledger.project, filter(self.has, bodies))
        return text + notices

    def _new_standing(self) -> list[Entry]:
        """Always-on rules and pinned memories that were written or corrected since the context began."""
        view, live = self.library.view, self.ledger.live
        if not any(sent.item == "standing" for sent in live):
            return []
        known = {(sent.item, sent.version) for sent in live}
        rules = unsaid(self.library, self.library.get(view.always), self.host)
        return [
            e for e in (*rules, *self.library.get(view.pinned_memories)) if (e.path, e.version) not in known
        ]

    def _record_expanded(self, matcher: Matcher, prompt: str) -> None:
        """The host sends a skill of its own when the user names it with the host's prefix."""
        prefix = self.host.skill_prefix
        for hit in matcher.match.load:
            spelling = matcher.named.get(hit.id, "")
            in_place = prefix == "$" or prompt.lstrip().startswith(spelling)
            if prefix and spelling.startswith(prefix) and in_place and self.host.name in hit.readers:
                self._record_loaded(hit, f"the host expanded {spelling}")

    def _record_loaded(self, entry: Entry, reason: str) -> None:
        if not self.has(entry, frozenset([BY_HOST])):
            self.record(TURNS, entry, BY_HOST, reason, 0)
            record_use(self.ledger.db, self.ledger.project, [entry])

    def _reminder(self, transcript: int) -> str:
        ledger = self.ledger
        long = (
            ledger.turn - ledger.since_turn >= _LONG_TURNS
            or transcript - ledger.since_bytes >= _LONG_TRANSCRIPT
        )
        return self._notice("reminder", _REMINDER, long and self.library.view.newest_memory < ledger.started)
