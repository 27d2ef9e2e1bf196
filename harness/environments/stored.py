"""Environments that Compatrix builds, kept in the store under the hash of their contents."""

import os
import stat
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from harness import conda
from harness.environments.base import Environment
from harness.environments.bytecode import add_bytecode, link_tree
from harness.environments.lock import Lock
from harness.environments.resolver import resolve
from harness.environments.uv import Uv, cutoff_settings
from harness.index.client import Index
from harness.plan.cell import Spec
from harness.store import Store, digest

# Raise it when a change to the remedies can change what a spec resolves to.
RULES = 1


@dataclass
class StoredEnvironments:
    store: Store
    index: Index
    uv: Uv
    _locks: dict[Spec, Lock] = field(default_factory=dict)

    def describe(self, spec: Spec) -> Environment:
        lock = self._lock(spec)
        python = conda.interpreter(self.store, lock.python)
        identity = self._identity(lock)
        root = self.store.root / "environments" / identity
        return Environment(
            executable=root / "bin/python",
            python=python.version,
            packages=lock.versions,
            folders=(root, python.prefix),
            programs=(root / "bin", python.prefix / "bin"),
            identity=identity,
            as_of=lock.as_of,
            remedies=lock.remedies,
        )

    def install(self, spec: Spec) -> None:
        lock = self._lock(spec)
        self.store.build_once("environments", self._identity(lock), lambda root: self._assemble(lock, root))

    def compiler(self) -> Path:
        return conda.compiler(self.store)

    def stop(self) -> None:
        self.uv.host.stop()

    def preview(self, spec: Spec) -> Lock:
        """The lock that a run would start from, with nothing built or downloaded."""
        return self._recall(spec) or resolve(spec, self.index, self.uv, prove=lambda _: None)

    def downloaded(self) -> set[str]:
        """The checksums of the files that went into the store's environments."""
        folder = self.store.folder("environments")
        kept = (Lock.model_validate_json(path.read_bytes()) for path in folder.glob("*/lock.json"))
        return {package.checksum for lock in kept for package in lock.packages.values()}

    def _key(self, spec: Spec) -> str:
        return digest(RULES, spec.requirements, spec.pythons, spec.as_of, self.index.identity)

    def _recall(self, spec: Spec) -> Lock | None:
        return self._locks.get(spec) or self.store.recall("locks", self._key(spec), Lock)

    def _lock(self, spec: Spec) -> Lock:
        if spec not in self._locks:
            with self.store.lock(f"resolve-{self._key(spec)}"):
                lock = self._recall(spec)
                if lock is None:
                    lock = resolve(spec, self.index, self.uv, prove=self._build_sources)
                    # Until the cutoff has passed, a new upload can still change the answer.
                    if lock.as_of and lock.as_of < datetime.now(UTC):
                        self.store.remember("locks", self._key(spec), lock)
                self._locks[spec] = lock
        return self._locks[spec]

    def _identity(self, lock: Lock) -> str:
        python = conda.interpreter(self.store, lock.python)
        contents = {
            name: self._build_key(lock, name) if package.from_source else package.checksum
            for name, package in lock.packages.items()
        }
        return digest(python.identity, contents)

    def _build_key(self, lock: Lock, name: str) -> str:
        """A source build depends on the tools of its era and on the system that ran them."""
        era = lock.as_of.year if lock.as_of else datetime.now(UTC).date()
        return digest(lock.packages[name].checksum, lock.python, era, self.uv.sandbox.fingerprint)

    def _build_sources(self, lock: Lock) -> list[Path]:
        return [self._build_source(lock, name) for name, p in lock.packages.items() if p.from_source]

    def _build_source(self, lock: Lock, name: str) -> Path:
        def build(target: Path) -> None:
            settings = cutoff_settings(lock.as_of, exempt=[name])
            requirement = f"{name}=={lock.packages[name].version}"
            self.uv.build(conda.interpreter(self.store, lock.python), requirement, settings, target)

        return self.store.build_once("source-builds", self._build_key(lock, name), build)

    def _assemble(self, lock: Lock, root: Path) -> None:
        python = conda.interpreter(self.store, lock.python)
        site = root / f"lib/python{lock.python}/site-packages"
        self.uv.install_wheels(python, lock.wheels, root)
        for build in self._build_sources(lock):
            link_tree(build, site)
        add_bytecode(self.store, self.uv.host, python, site)
        _write_protect(site)
        (root / "lock.json").write_text(lock.model_dump_json())


def _write_protect(root: Path) -> None:
    """The files are shared between environments, and a plain process has no read-only mount to stop it."""
    for folder, _, files in os.walk(root):
        for path in (os.path.join(folder, name) for name in files):
            mode = os.lstat(path).st_mode
            if stat.S_ISREG(mode) and mode & 0o222:
                os.chmod(path, mode & ~0o222)
