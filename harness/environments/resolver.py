"""Choose exact packages as of a date, with the general remedies that old releases need."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from packaging.version import Version

from harness import conda
from harness.environments.lock import Lock, Package
from harness.environments.metadata import repaired_metadata
from harness.environments.undated import Undated, for_want_of_dates, known_to_be_later, undated_in
from harness.environments.uv import TORCH_ON_CPU, Resolution, Uv, cutoff_of, cutoff_settings
from harness.errors import Incomplete, Unbuildable
from harness.index.client import Index
from harness.index.pytorch import is_pytorchs
from harness.index.release import Release
from harness.model.cell import GRACE, Spec
from harness.model.remedy import Remedy, RemedyKind

TORCH_FAMILY = ("torch", "torchvision", "torchaudio")
INVALID_METADATA = re.compile(r"Metadata for `([^`]+)` \(v([^)]+)\) could not be parsed")
NOT_FOUND = re.compile(r"([\w.-]+)(?:\[\S*\])? was not found in the package registry")
TOO_FEW = re.compile(
    r"(?:[Bb]ecause|and) (?:only(?: the following versions of)?|there \w+ no versions? of) ([\w.-]+)"
)
HIDDEN_PIN = re.compile(r"`([\w.-]+)` was filtered by `exclude-newer`[^`]*The requested version")
WITHOUT_WHEEL = re.compile(r"(?:only found wheels for|Failed to (?:download and )?build) `([\w.-]+)")


def resolve(spec: Spec, index: Index, uv: Uv, prove: Callable[[Lock], object]) -> Lock:
    """Try each of the spec's Pythons. `prove` may reject a lock by raising Unbuildable."""
    failures: list[tuple[str, Unbuildable]] = []
    for position, python in enumerate(spec.pythons):
        can_step_down = any(Version(other) < Version(python) for other in spec.pythons[position + 1 :])
        remedies = [
            Remedy(kind=RemedyKind.OTHER_PYTHON, text=f"passed over Python {tried}: {failure}")
            for tried, failure in failures
        ]
        try:
            lock = Attempt(spec, python, can_step_down, index, uv, spec.as_of, remedies).lock()
            prove(lock)
        except Unbuildable as failure:
            failures.append((python, failure))
        else:
            return lock
    raise next(failure for _, failure in failures if not isinstance(failure, PythonTooNew))


class PythonTooNew(Unbuildable):
    """Not a failure yet: an older Python would spare a source build."""


@dataclass
class Attempt:
    """Resolving on one Python. Each remedy is applied at most once a package, so the loop ends."""

    spec: Spec
    python: str
    can_step_down: bool
    index: Index
    uv: Uv
    as_of: datetime | None
    remedies: list[Remedy]
    repairs: dict[tuple[str, str], dict[str, Any] | None] = field(default_factory=dict)
    exempt: set[str] = field(default_factory=set)
    waited_for: set[str] = field(default_factory=set)
    # Releases without a date, let in only to learn whether the failure was for want of them.
    undated: Undated = field(default_factory=dict)
    undated_log: str = ""

    def lock(self) -> Lock:
        while True:
            try:
                resolution = self._resolve()
            except Unbuildable as failure:
                if not (self._remedy(failure.log) or self._admit_undated(failure.log)):
                    raise
                continue
            packages = resolution.packages
            if self.undated:
                needed = [n for n, p in packages.items() if Version(p.version) in self.undated.get(n, ())]
                raise for_want_of_dates(needed or self.undated, self.undated_log)
            packages, cpu_builds = self._with_cpu_builds(packages)
            late = self._late_wheels(packages)
            packages |= late
            too_new = [n for n, p in packages.items() if p.from_source and self._outgrown(n, p.version)]
            if too_new and self.can_step_down:
                raise PythonTooNew(f"{too_new[0]} {packages[too_new[0]].version} has no wheel for it")
            if not any(self._wait_for_wheel(name) for name in too_new):
                self.remedies += [*self._passed_over(resolution), *cpu_builds]
                self.remedies += [
                    Remedy(
                        kind=RemedyKind.LATE_WHEEL,
                        text=f"took a wheel of {name} from after the cutoff",
                        package=name,
                    )
                    for name in late
                ]
                return Lock(
                    python=self.python, packages=packages, as_of=self.as_of, remedies=tuple(self.remedies)
                )

    def _resolve(self, pins: Sequence[str] = (), exempt: Sequence[str] = (), **more: object) -> Resolution:
        # Old releases import pkg_resources without declaring it.
        requirements = [*self.spec.requirements, *(["setuptools"] if self.as_of else []), *pins]
        settings = cutoff_settings(self.as_of, [*dict(self.spec.pins), *self.exempt, *self.undated, *exempt])
        settings["dependency-metadata"] = [repair for repair in self.repairs.values() if repair]
        # Lifting the cutoff for a package's undated releases must not let its later ones in.
        settings["constraint-dependencies"] = [
            f"{name}!={version}"
            for name in self.undated.keys() - self.exempt
            for version in self._later(name, self.undated)
        ] + list(self.spec.constraints)
        return self.uv.resolve(conda.interpreter(self.uv.store, self.python), requirements, settings | more)

    def _with_cpu_builds(self, packages: dict[str, Package]) -> tuple[dict[str, Package], list[Remedy]]:
        """The packages, and a remedy for each that is now from PyTorch's index."""
        family = [f"{name}=={packages[name].version}" for name in TORCH_FAMILY if name in packages]
        if not (family and self.uv.torch_cpu_index):
            return packages, []
        try:
            # That index's dates are unreliable, so the versions are those that the user's index gave.
            on_cpu = self._resolve(family, TORCH_FAMILY, **TORCH_ON_CPU).packages
        except Unbuildable:
            # A release with no CPU build is no less installable for that.
            return packages, []
        remedies = []
        for name, build in sorted(on_cpu.items()):
            if is_pytorchs(build.url) and build != packages.get(name):
                # The label, +cpu, belongs to the file. No other index knows a release by it.
                on_cpu[name] = build.model_copy(update={"version": Version(build.version).public})
                text = f"took {name} {build.version} from PyTorch's index"
                remedies.append(
                    Remedy(kind=RemedyKind.CPU_BUILD, text=text, package=name, version=build.version)
                )
        return on_cpu, remedies

    def _admit_undated(self, log: str) -> bool:
        found = undated_in(log)
        new = {name: versions for name, versions in found.items() if name not in self.undated}
        if new:
            self.undated, self.undated_log = self.undated | new, log
        return bool(new)

    def _passed_over(self, resolution: Resolution) -> Iterator[Remedy]:
        """A remedy for each undated release that uv might have preferred."""
        for name, versions in sorted(resolution.undated.items()):
            chosen = resolution.packages.get(name)
            newer = {v for v in versions if not chosen or Version(v.public) > Version(chosen.version)}
            if newer and (newer := newer - self._later(name, resolution.undated)):
                text = f"left out {name} {max(newer)}, which the index does not date"
                yield Remedy(kind=RemedyKind.UNDATED, text=text, package=name)

    def _later(self, name: str, undated: Undated) -> set[Version]:
        assert self.as_of
        return known_to_be_later(self.index.releases(name), undated[name], cutoff_of(name, self.as_of))

    def _remedy(self, log: str) -> bool:
        # uv takes some refusals for a missing package. Asking again raises if the index is at fault.
        for name in NOT_FOUND.findall(log):
            if self.index.fetch(name):
                raise Incomplete(f"the package index has {name}, but did not give it to uv", log=log)
        # Among several indexes, one may have refused only this package.
        for name in set(TOO_FEW.findall(log)) if self.index.settings.extra_urls else ():
            self.index.fetch(name)
        if self.as_of is None:
            return False
        if any(self._repair(name, version) for name, version in INVALID_METADATA.findall(log)):
            return True
        if hidden := set(HIDDEN_PIN.findall(log)) - self.exempt:
            self.exempt |= hidden
            self.remedies += [
                Remedy(
                    kind=RemedyKind.LATE_PIN,
                    text=f"took {name} from after the cutoff, as a dependency pins it",
                    package=name,
                )
                for name in sorted(hidden)
            ]
            return True
        return not self.can_step_down and any(map(self._wait_for_wheel, WITHOUT_WHEEL.findall(log)))

    def _repair(self, name: str, version: str) -> bool:
        from harness.index.simple_api import fetch_metadata  # Slow to import, and rarely needed.

        if (name, version) in self.repairs:
            return False
        metadata = fetch_metadata(self.index.settings, name, version)
        self.repairs[name, version] = repaired_metadata(name, version, metadata) if metadata else None
        if self.repairs[name, version]:
            self.remedies.append(
                Remedy(
                    kind=RemedyKind.METADATA,
                    text=f"repaired the metadata of {name} {version}",
                    package=name,
                    version=version,
                )
            )
        return bool(self.repairs[name, version])

    def _wait_for_wheel(self, name: str) -> bool:
        """Move the cutoff forward to the package's first wheel for this Python, if it had none by then."""
        if self.as_of is None or name in self.waited_for or name in dict(self.spec.pins):
            return False
        self.waited_for.add(name)
        wheels = [
            release.wheels.get(self.python) for release in self.index.releases(name) if release.ordinary
        ]
        first = min((wheel.uploaded for wheel in wheels if wheel and wheel.uploaded), default=None)
        if first is None or first <= self.as_of:
            return False
        self.as_of = first + GRACE
        self.remedies.append(
            Remedy(
                kind=RemedyKind.OTHER_DATE,
                text=f"moved the cutoff to {self.as_of.date()}, when {name} had a wheel for this Python",
                package=name,
            )
        )
        return True

    def _late_wheels(self, packages: dict[str, Package]) -> dict[str, Package]:
        """The cutoff dates versions, not files: a wheel that came years later is still that version."""
        sources = {name: package.version for name, package in packages.items() if package.from_source}
        releases = (self._release(name, version) for name, version in sources.items() if self.as_of)
        late = [f"{r.package}=={r.version}" for r in releases if r and self.python in r.wheels]
        if not late:
            return {}
        python, repairs = (
            conda.interpreter(self.uv.store, self.python),
            list(filter(None, self.repairs.values())),
        )
        # Under a rule for several indexes, uv may keep to the one that has only the source.
        found = self.uv.resolve(python, late, {"pip": {"no-deps": True}, "dependency-metadata": repairs})
        return {name: package for name, package in found.packages.items() if not package.from_source}

    def _outgrown(self, name: str, version: str) -> bool:
        release = self._release(name, version)
        return bool(release and release.wheels and max(map(Version, release.wheels)) < Version(self.python))

    def _release(self, name: str, version: str) -> Release | None:
        return next((r for r in self.index.releases(name) if r.parsed == Version(version)), None)
