"""The modules that a script imports, directly or through the helpers beside it."""

import ast
import sys
from collections.abc import Iterator, Mapping


def imported_modules(entry: str, files: Mapping[str, bytes]) -> list[str]:
    modules = []
    sources = [entry]
    for source in sources:
        for name in _names(files[source]):
            stem = name.replace(".", "/")
            helpers = [file for file in (f"{stem}.py", f"{stem}/__init__.py") if file in files]
            sources += [file for file in helpers if file not in sources]
            top = name.partition(".")[0]
            local = any(file == f"{top}.py" or file.startswith(f"{top}/") for file in files)
            if not local and top not in sys.stdlib_module_names:
                modules.append(name)
    return list(dict.fromkeys(modules))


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
