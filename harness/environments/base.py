"""What the engine needs of an environment, wherever it comes from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from harness.model.remedy import Remedy


@dataclass(frozen=True)
class Environment:
    """An interpreter with its packages, as a sandbox must be given it."""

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
    remedies: tuple[Remedy, ...] = ()
    build_tools: dict[str, str] = field(default_factory=dict)
    variables: Mapping[str, str] = field(default_factory=dict)
