"""The shape of results.json, and of every command's JSON."""

from datetime import UTC, datetime
from enum import StrEnum
from functools import cache
from typing import Literal, Self

from packaging.version import Version
from pydantic import AwareDatetime, BaseModel, Field, model_validator

from harness.catalog.case import REPRO, Kind, Reported, Source
from harness.catalog.fields import Device, ExactVersion
from harness.catalog.symptom import Symptom
from harness.plan.cell import Cutoff
from harness.pythons import minor_of

SCHEMA = 1

Pins = tuple[tuple[str, Version], ...]
CellKey = tuple[str, str, Pins, Pins, str, str, Version]
Mark = Literal["reported", "latest", "writer"]

_version = cache(Version)


class Verdict(StrEnum):
    PASSED = "passed"
    REPRODUCED = "reproduced"
    FAILED = "failed"
    FLAKY = "flaky"
    UNBUILDABLE = "unbuildable"
    UNAVAILABLE = "unavailable"
    INCOMPLETE = "incomplete"

    @property
    def is_real(self) -> bool:
        """Does it say something about the versions, rather than about this machine or this run?"""
        return self not in (Verdict.UNAVAILABLE, Verdict.INCOMPLETE)


class Error(BaseModel, frozen=True):
    type: str
    message: str


class Outcome(BaseModel, frozen=True):
    """What happened in one replay."""

    verdict: Verdict
    error: Error | None = None
    note: str | None = None
    duration: float = 0
    date: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))
    sandbox: str = ""
    isolation: str = ""
    cpu: str = ""
    gpu: str | None = None
    driver: str | None = None
    # The version that the framework was built for.
    cuda: str | None = None
    # Did a second run, alone, give this verdict too?
    repeated: bool = False
    log: str = ""
    # False if something beyond the cache's key may have had a part.
    cacheable: bool = Field(True, exclude=True)

    def annotated(self, note: str) -> Self:
        return self.model_copy(update={"note": ", ".join(filter(None, [self.note, note]))})


class Setup(BaseModel, frozen=True):
    """What was installed."""

    python: ExactVersion
    pins: dict[str, ExactVersion]
    packages: dict[str, str] = Field(default_factory=dict)
    cutoff: Cutoff = "dated"
    as_of: datetime | None = None
    remedies: tuple[str, ...] = ()
    # Where no cutoff had a part, all that was asked of the installer.
    requirements: tuple[str, ...] = ()
    latest: bool = False
    # For each pin, the release just before it: ranges may be worded exactly only between neighbours.
    follows: dict[str, str] = Field(default_factory=dict)

    def moves_to(self, later: "Setup") -> "Moves":
        old, new = (side.packages | {"python": side.python} for side in (self, later))
        return {
            n: (old.get(n), new.get(n)) for n in sorted(old.keys() | new.keys()) if old.get(n) != new.get(n)
        }

    @property
    def versions(self) -> dict[str, str]:
        """The pins, and the Python's minor."""
        return self.pins | {"python": minor_of(self.python)}

    @property
    def ordered_pins(self) -> Pins:
        return tuple((name, _version(version)) for name, version in sorted(self.pins.items()))


# A package's name, with its version before and after; None where it was absent.
Moves = dict[str, tuple[str | None, str | None]]


class Change(BaseModel, frozen=True):
    """How a cell differs from what was published before its run."""

    # The earlier verdict; None for a new cell.
    verdict: Verdict | None = None
    moved: Moves = Field(default_factory=dict)


class Subject(BaseModel, frozen=True):
    case: str
    variant: str
    device: Device


class Result(Outcome, Setup, Subject, frozen=True):
    writer: Setup | None = None
    reported: bool = False
    scripts: str = ""
    cached: bool = False
    change: Change | None = None
    # When it was last known to be the reported or the newest cell: in a merge, the later word holds.
    marked: dict[Mark, AwareDatetime] = Field(default_factory=dict)

    @property
    def has_new_verdict(self) -> bool:
        return self.change is not None and self.change.verdict != self.verdict

    @property
    def key(self) -> CellKey:
        """Identifies the cell, and orders it. The Python comes last."""
        writer = self.writer.ordered_pins if self.writer else ()
        python = _version(minor_of(self.python))
        return (self.case, self.device, self.ordered_pins, writer, self.cutoff, self.variant, python)

    @property
    def lineage(self) -> tuple[object, ...] | None:
        """The same for each newest-release cell and the one that it succeeds."""
        if not (self.latest or (self.writer and self.writer.latest)):
            return None
        sides = [side and (side.latest or side.ordered_pins) for side in (self, self.writer)]
        return (self.case, self.device, self.variant, self.cutoff, *sides)

    @property
    def outcome(self) -> Outcome:
        return Outcome(**{name: getattr(self, name) for name in Outcome.model_fields})


class VariantRecord(BaseModel, frozen=True):
    kind: Kind
    summary: str
    source: str = ""
    # The hash of the scripts as they now stand: a result with another is stale.
    scripts: str


class CaseRecord(BaseModel, frozen=True):
    """All that the table says of a case besides its cells."""

    title: str
    # A user's own script has no source, cause or reported environment.
    source: Source | None = None
    cause: str = ""
    emulates: str | None = None
    reconstructs: str | None = None
    symptoms: tuple[Symptom, ...]
    clues: tuple[str, ...] = ()
    # The names that its libraries have in a traceback.
    modules: tuple[str, ...] = ()
    reported: Reported | None = None
    writer_pins: dict[str, ExactVersion] | None
    # Each varied library, with the package names that it goes by.
    varies: dict[str, tuple[str, ...]]
    devices: tuple[Device, ...] = Field(min_length=1)
    variants: dict[str, VariantRecord]
    # When the case came to be as it is here. Of two records, the later is the newer.
    edited: AwareDatetime | None = None
    # The hashes that its scripts once had, each with the last edit that is known to have had it.
    former_scripts: dict[str, AwareDatetime] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if REPRO not in self.variants or (self.source and not self.reported):
            raise ValueError(f"a case needs the variant {REPRO}, and with a source its reported environment")
        return self

    @property
    def content(self) -> str:
        return self.model_dump_json(exclude={"edited", "former_scripts"})

    @property
    def traceback_names(self) -> set[str]:
        return {*self.modules, *(name for names in self.varies.values() for name in names)} - {"python"}


class Results(BaseModel, frozen=True, validate_by_name=True, serialize_by_alias=True):
    version: Literal[1] = Field(1, alias="schema")
    cases: dict[str, CaseRecord] = Field(default_factory=dict)
    cells: list[Result] = Field(default_factory=list)
    # Cases that no merge brings back.
    retired: list[str] = Field(default_factory=list)

    def is_stale(self, result: Result) -> bool:
        """Has its script changed since, or left the catalog?"""
        case = self.cases.get(result.case)
        variant = case and case.variants.get(result.variant)
        return not variant or variant.scripts != result.scripts
