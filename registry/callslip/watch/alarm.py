"""The system's notices of changed files. Each is only a hint to look: the index says what changed."""

import os
import threading
import time
from collections.abc import Iterable
from contextlib import suppress

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

QUIET = 0.06  # seconds without a notice, after which a save or a burst counts as over
_LONGEST_BURST = 0.6

# Not the events of opening and closing a file: indexing would wake itself.
_KINDS: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent, events.FileDeletedEvent),
    *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent),
]


class Alarm(events.FileSystemEventHandler):
    """`fault` says why some folder gives no notices. Links are not followed, as one could lead anywhere."""

    def __init__(self) -> None:
        self.fault = ""
        self._rung = threading.Event()
        self._observer = Observer()
        self._observer.start()
        self._watches: dict[str, tuple[int, ObservedWatch | None]] = {}  # by folder, with its inode
        self._gone: set[str] = set()

    def ring(self) -> None:
        self._rung.set()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        path = os.fsdecode(event.src_path)
        if path in self._watches and event.event_type in (events.EVENT_TYPE_DELETED, events.EVENT_TYPE_MOVED):
            self._gone.add(path)  # its successor may get the same inode, but not the watch
        self.ring()

    def aim(self, folders: Iterable[str]) -> None:
        """Watch these folders, with all below them, and no others."""
        inodes = {}
        for folder in folders:
            with suppress(OSError):
                inodes[folder] = os.stat(folder).st_ino
        for folder, (inode, watch) in list(self._watches.items()):
            if inodes.get(folder) != inode or folder in self._gone:
                self._gone.discard(folder)
                del self._watches[folder]
                if watch:
                    with suppress(KeyError, OSError):
                        self._observer.unschedule(watch)
        for folder in inodes.keys() - self._watches.keys():
            self._watches[folder] = (inodes[folder], self._schedule(folder))
            self.ring()  # it may have changed before the watch began
        if all(watch for _, watch in self._watches.values()):
            self.fault = ""

    def wait(self, seconds: float) -> bool:
        """Whether it rang. If so, the changes have paused, or have gone on for long."""
        if not self._rung.wait(seconds):
            return False
        deadline = time.monotonic() + _LONGEST_BURST
        self._rung.clear()
        while time.monotonic() < deadline:
            time.sleep(QUIET)
            if not self._rung.is_set():
                break
            self._rung.clear()
        return True

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()

    def _schedule(self, folder: str) -> ObservedWatch | None:
        try:
            return self._observer.schedule(self, folder, recursive=True, event_filter=_KINDS)
        except FileNotFoundError:
            self._gone.add(folder)
        except OSError as error:
            self.fault = f"{folder} cannot be watched ({error.strerror})"
        return None
