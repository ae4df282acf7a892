"""What `doctor` reports. `dataclasses.asdict` of each is its JSON."""

from dataclasses import dataclass

ERROR, WARNING = "error", "warning"


@dataclass(frozen=True)
class Finding:
    """An error means that something does not reach an agent, or that a hook fails."""

    severity: str
    code: str
    message: str
    fix: str  # a shell command; none if the problem has mended itself
    host: str = ""


@dataclass(frozen=True)
class Given:
    """One part of what a host is given when a conversation starts."""

    part: str
    bytes: int
    budget: int
    entries: dict[str, int]  # how many are given in each way, such as whole, line or named


@dataclass(frozen=True)
class HostReport:
    host: str
    installed: bool
    wired: bool
    modes: list[str]
    lean: bool
    mcp: bool
    files: list[str]
    last_ran: str | None
    bytes: int
    given: list[Given]
    left_to_host: int  # entries that are left out because the host sends them itself


@dataclass(frozen=True)
class Hidden:
    entry: str
    path: str
    status: str
    by: str  # the path of the entry that it copies, or that shadows or supersedes it
    fix: str


@dataclass(frozen=True)
class Fault:
    """A note that a hook or a command left."""

    at: str
    host: str
    folder: str
    message: str
    detail: str


@dataclass(frozen=True)
class Report:
    project: str
    trusted: bool
    entries: dict[str, int]  # in force, by kind
    commit_hook: bool
    hosts: list[HostReport]
    hidden: list[Hidden]
    notes: list[Fault]  # newest first
    problems: list[Finding]  # errors first


@dataclass(frozen=True)
class Item:
    """`bytes` of an entry in the standing text are also in those of that part."""

    name: str
    level: str
    why: str
    bytes: int
    path: str = ""
    within: str = ""  # the part that holds it
    mute: str = ""  # a shell command


@dataclass(frozen=True)
class Turn:
    turn: int  # prompts so far
    event: str
    at: str
    bytes: int
    sent: list[Item]


@dataclass(frozen=True)
class Transcript:
    """What one context was given. Turns on which nothing was sent are left out."""

    host: str
    session: str
    agent: str
    last_event: str
    prompts: int
    bytes: int
    turns: list[Turn]
