"""How a failure shows, and the one rule that recognises it."""

import re
from typing import Self

from pydantic import BaseModel, Field, model_validator

from harness.model.fields import Section

TIMEOUT = "timeout"
# The type of an error that is only a line of output.
OUTPUT = "Output"
LABEL = r"\b(\w*(?:Error|Exception|Warning))\)?:"


class Error(BaseModel, frozen=True):
    """What a run ended with: an exception, a signal or a timeout."""

    type: str
    message: str

    @classmethod
    def printed(cls, text: str) -> Self:
        """The error that a piece of output stands for."""
        if labelled := re.match(rf"(?:\S+:\d+: |E +|[\w.]+\.)?{LABEL}\s*(.*)", text, re.DOTALL):
            return cls(type=labelled[1], message=labelled[2])
        return cls(type=OUTPUT, message=text)


class Symptom(Section):
    """An exception's class, a signal's name or `timeout`; and a piece of the message."""

    type: str = ""
    message: str = ""
    # The message alone points to this case, with no library in sight.
    distinctive: bool = False
    # It also counts in what is printed: a warning, a logged line, the log of a build.
    output: bool = Field(False, exclude_if=lambda output: not output)

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.type or self.message):
            raise ValueError("a symptom needs a type or a message")
        if self.output and self.is_ending:
            raise ValueError("a signal or a timeout is never looked for in the output")
        return self

    @property
    def is_ending(self) -> bool:
        """A signal or a hang, rather than an exception."""
        return bool(re.fullmatch(rf"{TIMEOUT}|SIG[A-Z0-9]+", self.type))

    @property
    def pattern(self) -> str:
        """Finds it in output. There the message must follow the type, with no other error in between."""
        message = r"\s+".join(map(re.escape, self.message.split()))
        typed = rf"(?<!\w){re.escape(self.type)}\)?:(?:(?!{LABEL})[^\0]){{0,2000}}?"
        return typed + message if self.type else message

    def matches(self, kind: str, message: str) -> bool:
        """A wrapper that quotes a worker's error matches too, so the type may stand inside the message."""
        text = " ".join(f"{kind}: {message}".split())
        if self.is_ending:
            typed = kind == self.type
        else:
            typed = not self.type or bool(re.search(rf"(?<!\w){re.escape(self.type)}\)?:", text))
        return typed and " ".join(self.message.split()) in text
