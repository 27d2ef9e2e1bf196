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
    search_path = dict.fromkeys((posixpath.dirname(entry), ""))
    for source in sources:
        for level, name in _names(files.get(source, b"")):
            parts = name.split(".") if name else []
            package = source.split("/")[:-level]
            roots = ["/".join(package)] if level else search_path
            stems = [posixpath.join(root, *parts[: end + 1]) for root in roots for end in range(len(parts))]
            helpers = [file for s in stems for file in (f"{s}.py", f"{s}/__init__.py") if file in files]
            sources += [file for file in helpers if file not in sources]
            if not (helpers or level or parts[0] in sys.stdlib_module_names):
                modules.append(name)
    return Imports(sources, list(dict.fromkeys(modules)))


def strings_in(source: bytes) -> set[str]:
    constants = (node.value for node in _nodes(source) if isinstance(node, ast.Constant))
    return {value for value in constants if isinstance(value, str)}


def _names(source: bytes) -> Iterator[tuple[int, str]]:
    """Each imported module, with the number of dots before it."""
    for node in _nodes(source):
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.level, node.module or ""
            # `from ray import tune` imports a module too.
            members = (alias.name for alias in node.names if alias.name != "*")
            yield from ((node.level, ".".join(filter(None, [node.module, name]))) for name in members)


def _nodes(source: bytes) -> Iterator[ast.AST]:
    """Empty if our own Python cannot parse it. Whether the cell's Python can is for the run to show."""
    try:
        return ast.walk(ast.parse(source))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return iter(())
