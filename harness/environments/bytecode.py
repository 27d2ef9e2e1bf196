"""Bytecode for read-only environments. A module is compiled when a script needs it, once for them all."""

import json
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from harness.conda import Interpreter
from harness.environments.inside import compile_files
from harness.environments.layout import site_of
from harness.sandboxes.base import Command, Sandbox
from harness.store.folder import Store

COMPILE_SECONDS = 1800


@dataclass(frozen=True)
class Bytecode:
    """Compiles an environment's modules, and keeps the result with the packages that they come from."""

    store: Store
    host: Sandbox
    python: Interpreter
    site: Path
    packages: Callable[[], list[Path]]

    def add_for_modules(self, modules: Iterable[str]) -> None:
        self._add(source for module in modules for source in compile_files.sources_of(module.split(".")))

    def add_for_files(self, paths: Iterable[str] | None) -> None:
        """For all, if none are named. A script can write whatever it likes into its list."""
        names = (os.path.relpath(path, self.site) for path in paths or self.site.rglob("*.py"))
        self._add(name for name in names if name.endswith(".py") and not name.startswith("../"))

    def _add(self, sources: Iterable[str]) -> None:
        # Without bytecode a script is only slower.
        with suppress(OSError):
            if lacking := list(filter(self._lacks_bytecode, set(sources))):
                packages = [str(site_of(package)) for package in self.packages()]
                request = {"site": str(self.site), "packages": packages, "sources": lacking}
                with self.store.scratch() as folder:
                    (folder / "request.json").write_text(json.dumps(request))
                    argv = [str(self.python.executable), "-I", "-S", compile_files.__file__, "request.json"]
                    self.host.run(Command(argv, folder, COMPILE_SECONDS, {"LANG": "C.UTF-8"}))

    def _lacks_bytecode(self, source: str) -> bool:
        path = self.site / source
        cached = path.parent / "__pycache__" / f"{path.stem}.{self.python.bytecode_tag}.pyc"
        return path.is_file() and not cached.exists()
