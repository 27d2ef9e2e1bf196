"""The unit of work: one process, one verdict."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from harness.errors import CompatrixError, Incomplete
from harness.model.fields import Device
from harness.model.script import Script

# How dependencies were chosen: as of a date, as pip would today, the same under added constraints,
# or by whoever made an existing environment.
Cutoff = Literal["dated", "today", "constrained", "existing"]


@dataclass(frozen=True)
class Spec:
    """What to install, before any dependency is chosen."""

    pins: tuple[tuple[str, str], ...]
    requirements: tuple[str, ...]
    # Best first. The others are tried if the dependencies do not suit it.
    pythons: tuple[str, ...]
    as_of: datetime | None
    cutoff: Cutoff = "dated"
    latest: bool = field(default=False, compare=False)
    follows: dict[str, str] = field(default_factory=dict, compare=False)
    # Bytes in each pin's wheel: a guess at the cost.
    sizes: dict[str, int] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class Cell:
    case: str
    variant: str
    device: Device
    script: Script
    spec: Spec
    writer: Spec | None = None
    reported: bool = False
    # Why it cannot run here, where the plan already knows.
    obstacle: CompatrixError | None = None

    @property
    def specs(self) -> tuple[Spec, ...]:
        return (self.spec, self.writer) if self.writer else (self.spec,)


@dataclass(frozen=True)
class LeftOut:
    case: str
    what: str
    reason: str


@dataclass
class Plan:
    cells: list[Cell] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)

    def require_index(self) -> None:
        """For work that is pointless unless every case could be planned."""
        for outage in (cell.obstacle for cell in self.cells if isinstance(cell.obstacle, Incomplete)):
            raise outage
