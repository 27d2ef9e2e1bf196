"""How a failure shows, and the one rule that recognises it."""

import re
from typing import Self

from pydantic import BaseModel, model_validator

from harness.model.fields import Section

TIMEOUT = "timeout"


class Error(BaseModel, frozen=True):
    """What a run ended with: an exception, a signal or a timeout."""

    type: str
    message: str


class Symptom(Section):
    """An exception's class, a signal's name or `timeout`; and a piece of the message."""

    type: str = ""
    message: str = ""
    # The message alone points to this case, with no library in sight.
    distinctive: bool = False

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.type or self.message):
            raise ValueError("a symptom needs a type or a message")
        return self

    @property
    def is_ending(self) -> bool:
        """A signal or a hang, rather than an exception."""
        return bool(re.fullmatch(rf"{TIMEOUT}|SIG[A-Z0-9]+", self.type))

    def matches(self, kind: str, message: str) -> bool:
        """A wrapper that quotes a worker's error matches too, so the type may stand inside the message."""
        text = " ".join(f"{kind}: {message}".split())
        if self.is_ending:
            typed = kind == self.type
        else:
            typed = not self.type or bool(re.search(rf"(?<!\w){re.escape(self.type)}\)?:", text))
        return typed and " ".join(self.message.split()) in text
