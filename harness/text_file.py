"""Read a text file that a user wrote."""

from pathlib import Path

from harness.errors import InputError

MAX_BYTES = 5_000_000


def read_text(path: Path, errors: str = "strict") -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise InputError(f"{path}: larger than {MAX_BYTES:,} bytes")
        text = data.decode("utf-8-sig", errors)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: not UTF-8 text", hint="Save the file as UTF-8.") from None
    if "\0" in text[:100]:
        raise InputError(f"{path}:1: not UTF-8 text", hint="Save the file as UTF-8.")
    return text
