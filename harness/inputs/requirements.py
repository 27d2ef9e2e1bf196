"""What a user asks to have installed: inline metadata (PEP 723), requirements files and options."""

import os
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from harness.errors import InputError
from harness.inputs.inline_block import inline_metadata
from harness.model.fields import parse_requirement, python_minor
from harness.model.needs import Need
from harness.pythons import minor_of
from harness.text_file import read_text

INCLUDE = re.compile(r"(?:-r|--requirement)[\s=]*(.+)")
MAX_INCLUDES = 200
# Text that was pasted from a page or a chat brings no-break spaces and invisible marks along.
ODD_SPACE = re.compile(r"[^\S\n]")
INVISIBLE = re.compile(r"[\u200b-\u200f\u2060\ufeff]")


def parse_need(text: str, origin: str) -> Need:
    try:
        requirement = parse_requirement(_plain(text).strip())
    except (ValueError, RecursionError):
        # An address may hold a password.
        shown = "an address" if "://" in text else repr(text)
        raise InputError(f"{origin}: {shown} is not a requirement such as numpy==1.26.4") from None
    if requirement.url:
        raise InputError(
            f"{origin}: {requirement.name} is given by address; only releases on the index can be used"
        )
    requirement.name = canonicalize_name(requirement.name)
    return Need(requirement, origin)


def parse_python(text: str, origin: str) -> str:
    try:
        return python_minor(minor_of(text.strip()))
    except ValueError as error:
        raise InputError(f"{origin}: {error}") from None


def from_file(path: Path) -> Iterator[Need]:
    includes = count(1)

    def read(path: Path, text: str, parents: tuple[str, ...]) -> Iterator[Need]:
        for number, line in _logical_lines(text):
            origin = f"{path}:{number}"
            if included := INCLUDE.fullmatch(line):
                other = path.parent / _unquoted(included[1])
                other_text = _included_text(other, origin)
                if os.path.realpath(other) in parents:
                    raise InputError(f"{origin}: {other} includes itself")
                if next(includes) > MAX_INCLUDES:
                    raise InputError(f"{origin}: more than {MAX_INCLUDES} files are included")
                yield from read(other, other_text, (*parents, os.path.realpath(other)))
            elif line.startswith("-"):
                hint = "Only requirements and -r are read. Set the index in the configuration of pip or uv."
                option = re.split("[ =]", line)[0] if line.startswith("--") else line[:2]
                raise InputError(f"{origin}: {option} is not supported", hint=hint)
            else:
                yield parse_need(line, origin)

    return read(path, read_text(path), (os.path.realpath(path),))


def from_script(path: Path, source: bytes) -> tuple[list[Need], SpecifierSet]:
    """The script's inline dependencies, and the Pythons that it accepts."""
    origin, table = inline_metadata(path, source)
    dependencies, pythons = table.get("dependencies", []), table.get("requires-python", "")
    try:
        if not (isinstance(dependencies, list) and all(isinstance(text, str) for text in dependencies)):
            raise ValueError("dependencies must be a list of strings")
        if not isinstance(pythons, str):
            raise ValueError("requires-python must be a string")
        return [parse_need(text, origin) for text in dependencies], SpecifierSet(pythons)
    except ValueError as error:
        raise InputError(f"{origin}: bad inline script metadata: {error}") from None


def _included_text(path: Path, origin: str) -> str:
    if {"http:", "https:"} & set(path.parts):
        raise InputError(f"{origin}: -r takes a file, not an address")
    try:
        return read_text(path)
    except InputError as error:
        raise InputError(f"{origin}: {error}", hint=error.hint) from None


def _unquoted(name: str) -> str:
    return name[1:-1] if name[0] == name[-1] in "'\"" else name


def _plain(text: str) -> str:
    return ODD_SPACE.sub(" ", INVISIBLE.sub("", text))


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    pending, start = "", 1
    for number, raw in enumerate([*re.split(r"\r\n?|\n", text), ""], start=1):
        line = re.sub(r"(^| )#.*", "", _plain(raw)).strip()
        pending += line.removesuffix("\\")
        if not line.endswith("\\"):
            if whole := re.sub(r"--hash[= ]+\S+", "", pending).strip():
                yield start, whole
            pending, start = "", number + 1
