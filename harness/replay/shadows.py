"""Notice a module among the script's files that Python takes in place of a pinned package's."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path

from packaging.utils import canonicalize_name

from harness.environments.base import Environment
from harness.model.script import Script
from harness.model.symptom import Error

SHADOWED = "Shadowed"
# Careless wheels ship these too. A project's own are no copy of the package.
STRAYS = {"test", "tests", "testing", "conftest", "setup", "doc", "docs", "examples", "scripts", "benchmarks"}
MODULE_FILE = re.compile(r"^([\w/]+)(?:\.py|(?:\.[\w-]+)?\.so),", re.MULTILINE)


def modules_of(environment: Environment, packages: Iterable[str]) -> dict[str, str]:
    """The outermost modules that those packages installed, each with its package's name."""
    wanted = set(packages)
    modules: dict[str, str] = {}
    for record in environment.executable.parents[1].glob("lib/python*/site-packages/*.dist-info/RECORD"):
        if (package := canonicalize_name(record.parent.name.partition("-")[0])) in wanted:
            own = (name for name in _listed(record) if name == package or name.split(".")[0] not in STRAYS)
            modules |= dict.fromkeys(own, str(package))
    return modules


@lru_cache(maxsize=256)
def _listed(record: Path) -> list[str]:
    """A namespace such as `google` belongs to nobody, so the module there is `google.protobuf`."""
    files = set(MODULE_FILE.findall(record.read_text(errors="replace")))

    def outermost(parts: list[str]) -> str:
        depths = (end for end in range(1, len(parts)) if "/".join([*parts[:end], "__init__"]) in files)
        return ".".join(parts[: next(depths, None)])

    return sorted({outermost(file.split("/")) for file in files})


def shadow_in(
    work: Path, script: Script, entry: str, modules: Mapping[str, str], origins: Mapping[str, str]
) -> Error | None:
    """`origins` has the file of each module that the script imported. Its children may import the others.

    A stand-in that the script writes as it runs is meant to be there, as a workaround may hide a package.
    """
    for module, package in modules.items():
        stems = [folder / module.replace(".", "/") for folder in (work, (work / entry).parent)]
        beside = (file for stem in stems for file in (stem / "__init__.py", stem.with_suffix(".py")))
        unseen = (file for file in beside if file.is_file() and file != work / entry)
        file = Path(origins[module]) if module in origins else next(unseen, None)
        local = file.relative_to(work).as_posix() if file and file.is_relative_to(work) else ""
        if local in script.files or local.partition("/")[0] in script.large:
            return Error(
                type=SHADOWED,
                message=f"the local {local.removesuffix('__init__.py')} shadows the module {module} of the "
                f"package {package}, so the installed release is not what runs. Rename or move it, or run "
                "from a folder without it.",
            )
    return None
