"""A script with all that its replay needs besides an environment."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from harness.hashing import digest
from harness.model.symptom import Symptom


@dataclass(frozen=True, eq=False)
class Script:
    entry: str
    # Read once, so that an edit cannot split a run.
    files: dict[str, bytes]
    symptoms: tuple[Symptom, ...]
    timeout: float
    writer_entry: str | None = None
    compiler: bool = False
    # The name of a pytest test in the entry, to run in its place.
    test: str | None = None
    arguments: tuple[str, ...] = ()
    variables: dict[str, str] = field(default_factory=dict)
    network: bool = False
    # Files and folders that are too large to hold, smallest first.
    large: dict[str, Path] = field(default_factory=dict)
    # Of the files.
    executables: frozenset[str] = frozenset()
    # A catalog's case is written to read nothing but its own files.
    self_contained: bool = False

    @cached_property
    def hash(self) -> str:
        contents = {name: hashlib.sha256(data).hexdigest() for name, data in self.files.items()}
        symptoms = [symptom.model_dump(include={"type", "message"}) for symptom in self.symptoms]
        return digest(self.entry, self.writer_entry, contents, symptoms)

    @property
    def identity(self) -> str | None:
        """All that can change the verdict, or None if the script can read something that we cannot hash."""
        if self.network or self.large:
            return None
        return digest(
            self.hash,
            self.timeout,
            self.compiler,
            self.test,
            self.arguments,
            self.variables,
            sorted(self.executables),
        )
