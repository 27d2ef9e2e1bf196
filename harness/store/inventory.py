"""Notice changes to the store's folders, for machines where no sandbox keeps a script out of them."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from harness.errors import Incomplete
from harness.hashing import digest
from harness.store.files import write_atomically


class StoreChanged(Incomplete):
    """A folder of the store changed while a script was using it."""


@dataclass(frozen=True)
class Inventory:
    """The name, size, mode and time of every file, as each folder was built. Kept only once it is begun."""

    store: Path

    @property
    def is_kept(self) -> bool:
        return (self.store / "inventory/begun").exists()

    def begin(self, folders: Iterable[Path]) -> None:
        for folder in folders:
            self._write(folder)
        write_atomically(self.store / "inventory/begun", "")

    def enter(self, folder: Path) -> None:
        if self.is_kept:
            self._write(folder)

    def distrust(self, folder: Path) -> None:
        self._record(folder).unlink(missing_ok=True)

    def vouches_for(self, folder: Path) -> bool:
        return not self.is_kept or self._matches(folder, self._read(folder))

    @contextmanager
    def watching(self, folders: Sequence[Path]) -> Iterator[None]:
        """Raises StoreChanged at the end if one has changed, even if it has been built again since."""
        before = {folder: self._read(folder) for folder in folders} if self.is_kept else {}
        yield
        if not all(self._matches(folder, entry) for folder, entry in before.items()):
            raise StoreChanged("a script changed its environment, which only a sandbox can prevent")

    def _record(self, folder: Path) -> Path:
        return self.store / "inventory" / f"{folder.parent.name}-{folder.name}"

    def _write(self, folder: Path) -> None:
        write_atomically(self._record(folder), digest(sorted(_files(folder))))

    def _read(self, folder: Path) -> tuple[str, int] | None:
        """The folder's hash, and when that was taken."""
        with suppress(FileNotFoundError):
            return self._record(folder).read_text(), self._record(folder).stat().st_mtime_ns
        return None

    def _matches(self, folder: Path, entry: tuple[str, int] | None) -> bool:
        with suppress(OSError):
            return entry is not None and digest(sorted(_files(folder, entry[1]))) == entry[0]
        return False


def _files(top: Path, entered: int | None = None) -> Iterator[tuple[object, ...]]:
    """Bytecode comes later and is not listed. Ours is dated 1970; any newer than `entered` is deleted."""
    folders = [str(top)]
    for folder in folders:
        for entry in list(os.scandir(folder)):
            status = entry.stat(follow_symlinks=False)
            if entry.is_dir(follow_symlinks=False):
                folders.append(entry.path)
                yield from [(entry.path, status.st_mode)] if "/__pycache__" not in entry.path else []
            elif "/__pycache__" not in folder:
                yield entry.path, status.st_mode, status.st_size, status.st_mtime_ns
            elif entered and status.st_mtime_ns > entered:
                Path(entry.path).unlink(missing_ok=True)
