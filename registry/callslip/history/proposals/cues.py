"""A cue is a turn of phrase that speaks for, or against, a sentence being meant to last."""

import re
from typing import NamedTuple

# A sentence is proposed if its cues add up to ENOUGH. So a weak cue needs a sentence with nothing against it.
STRONG, FAIR, WEAK, SLIGHT = 5, 3, 2, 1
ENOUGH = 2

REQUEST, CORRECTION, PREFERENCE, DECISION, FACT = "request", "correction", "preference", "decision", "fact"
TASK = "task"  # the signal of a cue against: the sentence asks for a piece of work


class Cue(NamedTuple):
    pattern: re.Pattern[str]
    weight: int
    signal: str
    type: str  # of the memory, if the cue tells


class Language(NamedTuple):
    cues: tuple[Cue, ...]
    opener: re.Pattern[str]  # words before a statement that are no part of it
    rebuke: re.Pattern[str]  # a start that shows the turn to be a correction
    reason: re.Pattern[str]
    sequel: re.Pattern[str]  # the start of a sentence that finishes the one before


def phrases(pattern: str) -> re.Pattern[str]:
    """A line break and its indent are left out. Other spaces count, so one beside a break is `[ ]`."""
    return re.compile(re.sub(r"\n *", "", pattern), re.IGNORECASE)


def cue(weight: int, pattern: str, signal: str = "", type: str = "") -> Cue:
    return Cue(phrases(pattern), weight, signal, type)
