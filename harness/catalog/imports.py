"""What a script imports, directly or through the helpers beside it."""

import ast
import posixpath
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Imports:
    # The script and the helpers that it reaches.
    sources: list[str]
    # Modules of installed packages.
    modules: list[str]

    @property
    def packages(self) -> list[str]:
        return list(dict.fromkeys(name.partition(".")[0] for name in self.modules))


def imports_of(entry: str, files: Mapping[str, bytes]) -> Imports:
    modules = []
    sources = [entry]
    roots = dict.fromkeys((posixpath.dirname(entry), ""))
    for source in sources:
        for name in _names(files.get(source, b"")):
            parts = name.split(".")
            stems = [posixpath.join(root, *parts[: end + 1]) for root in roots for end in range(len(parts))]
            helpers = [file for s in stems for file in (f"{s}.py", f"{s}/__init__.py") if file in files]
            sources += [file for file in helpers if file not in sources]
            if not helpers and parts[0] not in sys.stdlib_module_names:
                modules.append(name)
    return Imports(sources, list(dict.fromkeys(modules)))


def _names(source: bytes) -> Iterator[str]:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module
            # `from ray import tune` imports a module too.
            yield from (f"{node.module}.{alias.name}" for alias in node.names if alias.name != "*")
