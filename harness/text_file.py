"""Read a text file that a user wrote: UTF-8, or UTF-16 as a PowerShell redirect leaves it."""

from pathlib import Path
from typing import BinaryIO

import webencodings

from harness.errors import InputError

MAX_BYTES = 5_000_000
# For the files that Compatrix writes itself: results and plans.
MAX_JSON_BYTES = 500_000_000
SAVE_AS_TEXT = "Save the file as UTF-8."


def decode(data: bytes, errors: str = "replace") -> str:
    return webencodings.decode(data, "utf-8", errors)[0]


def read_text(path: Path, errors: str = "strict", limit: int = MAX_BYTES) -> str:
    try:
        with path.open("rb") as file:
            return read_stream(file, str(path), errors, limit)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def read_stream(file: BinaryIO, name: str, errors: str, limit: int = MAX_BYTES) -> str:
    data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{name}: larger than {limit:,} bytes")
    try:
        text = decode(data, errors)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}:{line}: not UTF-8 or UTF-16 text", hint=SAVE_AS_TEXT) from None
    # A log may hold anything after its start.
    position = text.find("\0", 0, None if errors == "strict" else 100)
    if position >= 0:
        line = text.count("\n", 0, position) + 1
        raise InputError(f"{name}:{line}: not text, or text in two encodings", hint=SAVE_AS_TEXT)
    return text


def as_python_reads(name: str, data: bytes) -> bytes:
    """Python refuses a module in UTF-16. Any other keeps its bytes, and so the encoding that it declares."""
    return decode(data).encode() if name.endswith(".py") and b"\0" in data else data
