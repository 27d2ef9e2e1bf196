"""What one script needs installed, gathered from its case and its own entry."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from packaging.requirements import Requirement

from harness.inputs.catalog.folder import Case, CaseVariant, names
from harness.inputs.catalog.matrix import Matrix
from harness.model.fields import Device
from harness.pythons import PYTHONS

PYTHON = "python"


@dataclass(frozen=True)
class Needs:
    requirements: dict[str, Requirement]
    varied: tuple[str, ...] = ()

    @classmethod
    def of(cls, case: Case, variant: CaseVariant, device: Device, matrix: Matrix) -> Self:
        varies = case.about.varies + variant.about.varies
        on_gpu = case.about.cuda_needs if device == "cuda" else ()
        needs = cls.merged(varies + case.about.needs + variant.about.needs + on_gpu, names(varies))
        for name in needs.requirements.keys() & matrix.libraries.keys():
            needs.requirements[name].extras |= set(matrix.libraries[name].extras.get(device, ()))
        return needs

    @classmethod
    def merged(cls, texts: Iterable[str], varied: Iterable[str] = ()) -> Self:
        requirements: dict[str, Requirement] = {}
        for requirement in map(Requirement, texts):
            kept = requirements.setdefault(requirement.name, requirement)
            kept.extras |= requirement.extras
            kept.specifier &= requirement.specifier
        return cls(requirements, tuple(dict.fromkeys(varied)))

    @property
    def libraries(self) -> list[str]:
        return [name for name in self.requirements if name != PYTHON]

    @cached_property
    def pythons(self) -> list[str]:
        return [python for python in PYTHONS if self.allows(PYTHON, python)]

    def allows(self, name: str, version: str) -> bool:
        wanted = self.requirements.get(name)
        return not wanted or wanted.specifier.contains(version, prereleases=True)

    def objection(self, versions: Mapping[str, str]) -> str | None:
        unmet = [str(self.requirements[name]) for name, v in versions.items() if not self.allows(name, v)]
        return f"the script needs {' and '.join(unmet)}" if unmet else None

    def pinned(self, library: str, package: str, version: str) -> str:
        extras = sorted(self.requirements[library].extras) if library in self.requirements else []
        return f"{package}[{','.join(extras)}]=={version}" if extras else f"{package}=={version}"
