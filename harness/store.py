"""The cache folder: folders that are built once, and small records. Several runs may share it."""

import hashlib
import json
import os
import shutil
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeVar

from platformdirs import user_cache_path
from pydantic import BaseModel, ValidationError

Record = TypeVar("Record", bound=BaseModel)


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:16]


def write_atomically(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.write_text(text, encoding="utf-8")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@dataclass(frozen=True)
class Store:
    root: Path

    @classmethod
    def default(cls) -> Self:
        return cls(Path(os.environ.get("COMPATRIX_CACHE") or user_cache_path("compatrix")).resolve())

    def folder(self, name: str) -> Path:
        path = self.root / name
        path.mkdir(parents=True, exist_ok=True)
        return path

    def lock(self, name: str) -> AbstractContextManager[object]:
        from filelock import FileLock  # Slow to import, and `diagnose` locks nothing.

        return FileLock(self.folder("mutexes") / name)

    def built(self, kind: str, key: str) -> Path | None:
        return self.root / kind / key if (self.root / kind / f"{key}.done").exists() else None

    def build_once(self, kind: str, key: str, build: Callable[[Path], object]) -> Path:
        """Build in place, as interpreters cannot be moved. The marker comes last: half a build is redone."""
        path = self.folder(kind) / key
        with self.lock(f"{kind}-{key}"):
            if not (self.built(kind, key) and path.exists()):
                marker = path.with_name(f"{key}.done")
                marker.unlink(missing_ok=True)
                shutil.rmtree(path, ignore_errors=True)
                path.mkdir()
                build(path)
                marker.touch()
        return path

    def recall(self, kind: str, key: str, model: type[Record]) -> Record | None:
        try:
            return model.model_validate_json((self.root / kind / f"{key}.json").read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    def remember(self, kind: str, key: str, record: BaseModel) -> None:
        write_atomically(self.root / kind / f"{key}.json", record.model_dump_json())

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=self.folder("scratch"), ignore_cleanup_errors=True) as path:
            yield Path(path)
