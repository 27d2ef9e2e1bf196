"""What the engine needs of an environment, wherever it comes from."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Protocol

from harness.model.cell import Spec


@dataclass(frozen=True)
class Environment:
    executable: Path
    python: str
    packages: dict[str, str]
    # What a sandbox must show for the interpreter to work.
    folders: tuple[Path, ...]
    # The start of its PATH.
    programs: tuple[Path, ...]
    # None if the contents can change behind our back, so that no verdict is cached.
    identity: str | None
    as_of: datetime | None = None
    remedies: tuple[str, ...] = ()
    variables: Mapping[str, str] = field(default_factory=dict)


class Environments(Protocol):
    def describe(self, spec: Spec) -> Environment:
        """Choose the packages, without installing them."""

    def held(self, environments: Sequence[Environment]) -> AbstractContextManager[None]:
        """Fetch their packages, and keep them from eviction."""

    def assembled(self, environments: Sequence[Environment]) -> AbstractContextManager[None]:
        """Make held environments exist. The later this is done, the more bytecode there is to link.

        Raises StoreChanged at the end if they are no longer as they were built.
        """

    def compile_imports(self, environment: Environment, modules: Sequence[str]) -> None:
        """Give bytecode to these modules of an assembled environment, and to what they plainly import."""

    def compile_files(self, environment: Environment, paths: Sequence[str] | None) -> None:
        """The same for these files, or for all."""

    def compiler(self) -> Path | None:
        """A prefix with g++ in it, or None to use the system's."""

    def stop(self) -> None:
        """End any work in progress."""
