"""What a user asks to have installed: inline metadata (PEP 723), requirements files and options."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from harness.errors import InputError
from harness.text_file import read_text

INLINE_BLOCK = re.compile(r"^# /// script[ \t]*\n((?:#(?: .*)?\n)+?)# ///[ \t]*$", re.MULTILINE)
INCLUDE = re.compile(r"(?:-r|--requirement)[\s=]*(.+)")


@dataclass(frozen=True)
class Wish:
    requirement: Requirement
    # For errors: a file and line, or an option.
    origin: str

    @property
    def name(self) -> str:
        return self.requirement.name

    @property
    def exact(self) -> str | None:
        versions = [s.version for s in self.requirement.specifier if s.operator in ("==", "===")]
        return next((version for version in versions if not version.endswith("*")), None)


def wish(text: str, origin: str) -> Wish:
    try:
        requirement = Requirement(text.strip())
    except InvalidRequirement:
        raise InputError(f"{origin}: {text!r} is not a requirement such as numpy==1.26.4") from None
    if requirement.url:
        raise InputError(
            f"{origin}: {requirement.name} is given by address; only releases on the index can be used"
        )
    requirement.name = canonicalize_name(requirement.name)
    return Wish(requirement, origin)


def overriding(earlier: Iterable[Wish], later: Iterable[Wish]) -> list[Wish]:
    """A later source replaces the versions that an earlier one asked for, but keeps its extras."""
    kept = list(earlier)
    replacements = []
    for item in later:
        merged = Requirement(str(item.requirement))
        merged.extras = merged.extras.union(
            *(old.requirement.extras for old in kept if old.name == item.name)
        )
        replacements.append(Wish(merged, item.origin))
    return [old for old in kept if all(old.name != new.name for new in replacements)] + replacements


def from_file(path: Path, parents: tuple[Path, ...] = ()) -> Iterator[Wish]:
    if path.resolve() in parents:
        raise InputError(f"{path}: includes itself")
    for number, line in _logical_lines(read_text(path)):
        if included := INCLUDE.fullmatch(line):
            yield from from_file(path.parent / included[1], (*parents, path.resolve()))
        elif line.startswith("-"):
            hint = "Only requirements and -r are read. Set the index in the configuration of pip or uv."
            raise InputError(f"{path}:{number}: {re.split('[ =]', line)[0]} is not supported", hint=hint)
        else:
            yield wish(line, f"{path}:{number}")


def from_script(path: Path, source: bytes) -> tuple[list[Wish], SpecifierSet]:
    """The script's inline dependencies, and the Pythons that it accepts."""
    text = source.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    block = INLINE_BLOCK.search(text)
    if not block:
        return [], SpecifierSet()
    line = text.count("\n", 0, block.start()) + 1
    try:
        table = tomllib.loads(re.sub(r"(?m)^# ?", "", block[1]))
        dependencies = table.get("dependencies", [])
        if not isinstance(dependencies, list):
            raise TypeError("dependencies must be a list")
        pythons = SpecifierSet(table.get("requires-python", ""))
        return [wish(str(text), f"{path}:{line}") for text in dependencies], pythons
    except (ValueError, TypeError) as error:
        raise InputError(f"{path}:{line}: bad inline script metadata: {error}") from None


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    pending, start = "", 1
    for number, raw in enumerate([*text.splitlines(), ""], start=1):
        line = re.sub(r"(^|\s)#.*", "", raw).strip()
        pending += line.removesuffix("\\")
        if not line.endswith("\\"):
            if whole := re.sub(r"\s*--hash[= ]\S+", "", pending).strip():
                yield start, whole
            pending, start = "", number + 1
