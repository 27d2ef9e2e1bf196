"""Read the block of inline metadata (PEP 723) among a script's comments."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

from harness.errors import InputError
from harness.text_file import decode

START, END = "# /// script", "# ///"


def inline_metadata(path: Path, source: bytes) -> tuple[str, dict[str, Any]]:
    """The block's file and line, and its table. A script without one has an empty table."""
    blocks = _blocks(decode(source))
    if not (block := next(blocks, None)):
        return str(path), {}
    if second := next(blocks, None):
        raise InputError(f"{path}:{second[0]}: a second block of inline script metadata", hint="Keep one.")
    number, lines = block
    ends = [position for position, line in enumerate(lines) if line == END]
    try:
        # The last ending line counts, since a string may hold others, unless it ends an adjoining block.
        with suppress(tomllib.TOMLDecodeError):
            return f"{path}:{number}", _table(lines[: ends[-1]])
        return f"{path}:{number}", _table(lines[: ends[0]])
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}:{number}: bad inline script metadata: {error}") from None


def _blocks(text: str) -> Iterator[tuple[int, list[str]]]:
    """The number of each starting line that is closed, and the comment lines after it."""
    numbered = enumerate((line.rstrip(" \t") for line in re.split(r"\r\n?|\n", text)), start=1)
    for _, run in groupby(numbered, key=lambda item: item[1] == "#" or item[1].startswith("# ")):
        numbers, lines = zip(*run, strict=True)
        last_end = max((position for position, line in enumerate(lines) if line == END), default=0)
        for position in range(last_end):
            if lines[position] == START:
                yield numbers[position], list(lines[position + 1 :])


def _table(lines: list[str]) -> dict[str, Any]:
    return tomllib.loads("\n".join(line[2:] for line in lines))
