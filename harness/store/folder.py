"""The store's contents: folders that are built once, small records, and scratch folders."""

import fcntl
import os
import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeVar

from platformdirs import user_cache_path
from pydantic import BaseModel, ValidationError

from harness.errors import Incomplete
from harness.store.files import remove_tree, write_atomically
from harness.store.inventory import Inventory
from harness.store.locks import is_locked, locked

Record = TypeVar("Record", bound=BaseModel)

# The user chooses where the store is, and may keep files there. These names tell ours from theirs.
TAG = ".compatrix-store"
MARKER = ".compatrix"
SCRATCH = re.compile(r"compatrix_[0-9a-f]{12}")


@dataclass(frozen=True)
class Store:
    """The cache on disk. It deletes only what it has marked as its own."""

    root: Path

    @classmethod
    def default(cls) -> Self:
        return cls.within(Path(os.environ.get("COMPATRIX_CACHE") or user_cache_path("compatrix")))

    @classmethod
    def within(cls, folder: Path) -> Self:
        """An empty folder becomes the store. Beside other files, the store keeps to a subfolder."""
        folder.mkdir(parents=True, exist_ok=True)
        names = os.listdir(folder)
        # Many ways of copying a folder leave hidden files behind.
        if names and TAG not in names and not any(folder.glob(f"programs/*{MARKER}")):
            return cls.within(folder / "compatrix-store")
        if not names:
            (folder / TAG).touch()
        return cls(folder.resolve())

    @property
    def inventory(self) -> Inventory:
        return Inventory(self.root)

    def expose(self) -> None:
        """Call before running anything that could write to the store. From then on, every use is checked."""
        with self.lock("inventory"):
            if not self.inventory.is_kept:
                markers = self.root.glob(f"*/*{MARKER}")
                self.inventory.begin(filter(None, (self.built(m.parent.name, m.stem) for m in markers)))

    def folder(self, name: str) -> Path:
        path = self.root / name
        path.mkdir(parents=True, exist_ok=True)
        return path

    def mutex(self, name: str) -> Path:
        path = self.folder("mutexes") / name
        path.touch()
        return path

    def lock(self, name: str) -> AbstractContextManager[None]:
        return locked(self.mutex(name))

    def marker(self, kind: str, key: str) -> Path:
        """Says that a folder is ours. It is empty until that is whole; then it has its size and last use."""
        return self.root / kind / f"{key}{MARKER}"

    def keys(self, kind: str) -> list[str]:
        """Of the folders that were begun, whole or not."""
        return [name.removesuffix(MARKER) for name in os.listdir(self.folder(kind)) if name.endswith(MARKER)]

    def built(self, kind: str, key: str) -> Path | None:
        path = self.root / kind / key
        with suppress(FileNotFoundError):
            return path if self.marker(kind, key).stat().st_size and path.exists() else None
        return None

    def build_once(self, kind: str, key: str, build: Callable[[Path], int | None]) -> Path:
        """Build in place, as interpreters cannot be moved. Half a build is redone, and so is a changed one.

        `build` returns the bytes that evicting the folder would free.
        """
        path, marker = self.root / kind / key, self.marker(kind, key)
        if self.built(kind, key) and self.inventory.vouches_for(path):
            return path
        with self.lock(f"{kind}-{key}"):
            if self.built(kind, key) and self.inventory.vouches_for(path):
                return path
            if os.path.lexists(path) and not marker.exists():
                raise Incomplete(f"{path} was not made by Compatrix", hint="Move it out of the store.")
            write_atomically(marker, "")
            remove_tree(path)
            path.mkdir()
            try:
                size = build(path) or 0
                self.inventory.enter(path)
                write_atomically(marker, str(size))
            except BaseException:
                remove_tree(path)
                if not path.exists():
                    marker.unlink(missing_ok=True)
                raise
        return path

    def recall(self, kind: str, key: str, model: type[Record]) -> Record | None:
        try:
            return model.model_validate_json((self.root / kind / f"{key}.json").read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    def remember(self, kind: str, key: str, record: BaseModel) -> None:
        # On a full disk the answer still stands; it will only have to be worked out again.
        with suppress(OSError):
            write_atomically(self.root / kind / f"{key}.json", record.model_dump_json())

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A folder that is locked while in use, so that `sweep` can tell it from a killed run's."""
        parent = self.folder("scratch")
        with ExitStack() as stack:
            with locked(parent, fcntl.LOCK_SH):
                path = parent / f"compatrix_{secrets.token_hex(6)}"
                path.mkdir(0o700)
                stack.enter_context(locked(path))
            stack.callback(remove_tree, path)
            yield path

    def sweep(self) -> None:
        parent = self.folder("scratch")
        with locked(parent):
            abandoned = [
                path for path in parent.iterdir() if SCRATCH.fullmatch(path.name) and not is_locked(path)
            ]
        for path in abandoned:
            remove_tree(path)
