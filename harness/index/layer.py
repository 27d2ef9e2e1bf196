"""What one source of settings says about the indexes."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from harness.errors import InputError

# How several indexes share a package, in uv's words. pip's rule is the last.
Strategy = Literal["first-index", "unsafe-first-match", "unsafe-best-match"]
# How pip and uv spell a switch that is on.
TRUE = ("1", "true", "t", "yes", "y", "on")


@dataclass(frozen=True)
class Address:
    """An index's address as the user wrote it, and where."""

    url: str
    origin: str
    # The statuses, besides 404, with which the user says that it answers for a package that it lacks.
    absent_statuses: tuple[int, ...] = ()

    def checked(self) -> str:
        # The text of a ValueError may quote a piece of the password.
        with suppress(ValueError):
            parts = urlsplit(self.url)
            if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
                return self.url
        raise InputError(
            f"{self.origin}: an index is not given as an http or https address",
            hint="Write it as https://user:password@host/path, with signs in the password percent-encoded.",
        )


@dataclass(frozen=True)
class Layer:
    """One tool's variables, or its files taken together."""

    default: Address | None = None
    extras: tuple[Address, ...] = ()
    # The rule for these extras.
    strategy: Strategy = "first-index"
    # A file or folder of CA certificates.
    certificates: str | None = None
    no_index: bool = False
