"""Keep the store within its size, by evicting what was used least recently and is not in use."""

import json
import os
import shutil
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from harness.errors import Incomplete
from harness.store.files import remove_in_parallel, write_atomically
from harness.store.folder import Store
from harness.store.locks import is_locked
from harness.store.overhead import Overhead

ENVIRONMENTS, PACKAGES = "environments", "packages"
# An environment holds links to its packages' files, so it must go before they do.
EVICTABLE = (ENVIRONMENTS, PACKAGES)
# Left free on a disk that is smaller than the budget, for the scripts' own files and the reports.
SPARE_BYTES = 1_000_000_000
CLAIM = "compatrix-claim.json"


@dataclass(frozen=True)
class Entry:
    """A package or an environment that could be evicted."""

    # Its path within the store.
    name: str
    size: int
    used: int


@dataclass
class Budget:
    """Keeps the store under its limit, by evicting what no run holds."""

    store: Store
    limit: int
    _holders: int = 0
    _turn: threading.Condition = field(default_factory=threading.Condition)
    _stopped: bool = False

    def __post_init__(self) -> None:
        self._overhead = Overhead(self.store)
        self._deleter = ThreadPoolExecutor(1)

    @contextmanager
    def hold(self, needed: Mapping[str, int], fill: Callable[[], object]) -> Iterator[None]:
        """Keep these entries, given with their expected sizes, from eviction by any run.

        While they do not fit beside our other holdings, wait. Alone, they are admitted whatever their size.
        """
        complete = all(self.store.built(*name.split("/")) for name in needed)
        with self.store.scratch() as folder:
            afterwards = ExitStack()
            with self._turn:
                while not self._admit(needed, folder, None if complete else afterwards):
                    self._turn.wait()
                self._holders += 1
                # One queue, so that no download starts in room that an earlier eviction has yet to clear.
                cleared = None if complete else self._deleter.submit(afterwards.close)
            try:
                if cleared:
                    cleared.result()
                fill()
                if not complete:
                    self._wake()
                    self.prune()
                yield
            finally:
                self._touch(needed)
                (folder / CLAIM).unlink(missing_ok=True)
                self._wake(leaving=True)

    def stop(self) -> None:
        self._stopped = True
        self._wake()

    def entries(self) -> list[Entry]:
        """In the order of eviction. A folder that was never finished has no size, and comes first."""
        found = []
        for kind in EVICTABLE:
            for key in self.store.keys(kind):
                try:
                    marker = self.store.marker(kind, key)
                    found.append(Entry(f"{kind}/{key}", int(marker.read_text()), marker.stat().st_mtime_ns))
                except (FileNotFoundError, ValueError):
                    found.append(Entry(f"{kind}/{key}", 0, 0))
        return sorted(found, key=lambda entry: (entry.used, entry.name))

    def claimed(self) -> dict[str, int]:
        """What the runs that are alive hold."""
        claims: dict[str, int] = {}
        for path in self.store.folder("scratch").glob(f"*/{CLAIM}"):
            with suppress(FileNotFoundError):
                claims |= json.loads(path.read_bytes()) if is_locked(path.parent) else {}
        return claims

    def sizes(self) -> dict[str, int]:
        entries = self.entries()
        evictable = {kind: sum(e.size for e in entries if e.name.startswith(kind)) for kind in EVICTABLE}
        return evictable | self._overhead.by_folder()

    def prune(self) -> list[Entry]:
        with ExitStack() as afterwards, self.store.lock("budget"):
            return self._evict(self._surplus(self.claimed())[0], afterwards)

    def _admit(self, needed: Mapping[str, int], folder: Path, afterwards: ExitStack | None) -> bool:
        """With no stack for the deleting, no room is needed."""
        if self._stopped:
            raise Incomplete("interrupted")
        with self.store.lock("budget"):
            if afterwards:
                surplus, fits = self._surplus(self.claimed() | dict(needed))
                if self._holders and not fits:
                    return False
                self._evict(surplus, afterwards)
            write_atomically(folder / CLAIM, json.dumps(needed))
            self._touch(needed)
        return True

    def _surplus(self, claimed: Mapping[str, int]) -> tuple[list[Entry], bool]:
        """What to evict, and whether that is enough."""
        entries = self.entries()
        whole = {entry.name for entry in entries if entry.used}
        coming = sum(size for name, size in claimed.items() if name not in whole)
        excess = max(
            self._overhead.bytes() + sum(entry.size for entry in entries) + coming - self.limit,
            coming + SPARE_BYTES - shutil.disk_usage(self.store.root).free,
        )
        surplus = []
        for entry in entries:
            # A source release is built, to see that it can be, before anything holds it.
            building = not entry.used and is_locked(self.store.mutex(entry.name.replace("/", "-")))
            if entry.name not in claimed and not building and (excess > 0 or not entry.used):
                surplus.append(entry)
                excess -= entry.size
        return surplus, excess <= 0

    def _evict(self, entries: list[Entry], afterwards: ExitStack) -> list[Entry]:
        """Moving is quick, and the slow deleting waits until the lock is free again."""
        if entries:
            trash = afterwards.enter_context(self.store.scratch())
            afterwards.callback(remove_in_parallel, trash)
            for position, entry in enumerate(entries):
                with suppress(FileNotFoundError):
                    (self.store.root / entry.name).rename(trash / str(position))
                self._marker(entry.name).unlink(missing_ok=True)
        return entries

    def _touch(self, names: Mapping[str, int]) -> None:
        """One time for all, so that no package looks older than an environment that uses it."""
        now = time.time_ns()
        for name in names:
            with suppress(FileNotFoundError):
                os.utime(self._marker(name), ns=(now, now))

    def _marker(self, name: str) -> Path:
        return self.store.marker(*name.split("/"))

    def _wake(self, *, leaving: bool = False) -> None:
        with self._turn:
            self._holders -= leaving
            self._turn.notify_all()
