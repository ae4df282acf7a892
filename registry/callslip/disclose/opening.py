"""What a context is given when it starts, is resumed, or has been emptied by `clear` or compaction."""

import time

from callslip.config.model import DEFAULT_BUDGET, RESIDENT_PARTS
from callslip.disclose.conversation import BY_HOST, IN_CONTEXT, TURNS, Conversation
from callslip.disclose.markup import size
from callslip.disclose.resident import Part, Resident
from callslip.entries.model import Entry
from callslip.index.expiry import expire_indexes
from callslip.state.expiry import expire_once_a_day
from callslip.state.ledger import Sent
from callslip.state.usage import Usage

PARTS = (*RESIDENT_PARTS, TURNS)

_RESTORED_SHARE = 0.4  # of a reply that must hold everything


class Opening:
    """A host may run one hook for each part at once, so each part resets and records only itself."""

    def __init__(
        self, conversation: Conversation, source: str, model: str, transcript: int, keep: bool
    ) -> None:
        self.conversation, self.source, self.transcript, self.keep = conversation, source, transcript, keep
        self.library, self.ledger = conversation.library, conversation.ledger
        usage = Usage(conversation.state, self.ledger.project)
        self.resident = Resident(self.library, usage, conversation.host, model)

    def text(self, part: str) -> str:
        names = PARTS if part in ("", "all") else (part,)
        text = self.library.healing(lambda: self._answer(names, one_reply=not part))
        if "skills" in names and expire_once_a_day(self.conversation.state):
            expire_indexes(keep=self.library.store.path)
        return text

    def _answer(self, names: tuple[str, ...], one_reply: bool) -> str:
        with self.ledger:
            due = [name for name in names if self._is_due(name)]
        # The catalog is worked out with no lock held, and claimed after.
        prepared = {} if one_reply else {name: self.resident.part(name) for name in due if name != TURNS}
        with self.ledger as ledger:
            due = [name for name in due if self._is_due(name)]
            lost = {name: ledger.retire(name) for name in due}
            turn_budget = (
                int(DEFAULT_BUDGET * _RESTORED_SHARE) if one_reply else self.library.config.budgets["turn"]
            )
            extra = self._restore(lost[TURNS], turn_budget) if TURNS in due else ""
            if one_reply and "skills" in due:
                prepared = self._in_one_reply(DEFAULT_BUDGET - size(extra))
            text = "".join(
                self._claim(name, prepared.get(name))
                for name in dict.fromkeys([*prepared, *due])
                if name in due
            )
            return ("".join(map(ledger.kept_text, names)) if self.keep else text) + extra

    def _in_one_reply(self, budget: int) -> dict[str, Part]:
        skills, memories, standing = self.resident.within(budget, catalog_first=True)
        return {"skills": skills, "personal": memories, "standing": standing}

    def _is_due(self, name: str) -> bool:
        """A part that was claimed after this process began was sent by a twin hook, for this same event."""
        given = [sent.at for sent in self.ledger.live if sent.item == name]
        return not given or (self.source in ("clear", "compact") and max(given) < self.conversation.began)

    def _claim(self, name: str, part: Part | None) -> str:
        text = part.text if part else ""
        self.ledger.record(
            Sent(name, name, name, "", "part"), self.source, size(text), text if self.keep else None
        )
        for entry, level, length in part.items if part and name == "standing" else ():
            self.conversation.record(name, entry, level, "standing text", length)
        return text

    def _restore(self, lost: list[Sent], budget: int) -> str:
        """Begin the context's count anew; after compaction, send again what was in use, newest first."""
        ledger, conversation = self.ledger, self.conversation
        if self.source in ("clear", "compact"):
            ledger.retire("notices")
            ledger.since_turn, ledger.since_bytes, ledger.started = ledger.turn, self.transcript, time.time()
        if self.source == "clear":
            ledger.files, ledger.previous = [], ""
        notices = conversation.notices()
        in_use = [sent for sent in reversed(lost) if sent.level in IN_CONTEXT and self.source != "clear"]
        standing = set(self.resident.standing_entries()) if in_use else set()
        entries: dict[Entry, None] = {}
        for sent in in_use:
            if not (entry := self.library.at(sent.item)) or entry in standing:
                continue
            if sent.level == BY_HOST and self._host_restores(entry):
                conversation.record(TURNS, entry, BY_HOST, "the host restored it", 0)
            else:
                entries[entry] = None
        why = {entry.id: "in use before compaction" for entry in entries}
        wanted = [entry for entry in entries if not conversation.has(entry)]
        return conversation.send(wanted, [], budget - size(notices), why) + notices

    def _host_restores(self, entry: Entry) -> bool:
        host = self.conversation.host
        return host.restores_skills and entry.kind == "skill" and host.name in entry.readers
