"""The outcome of resolving a spec: exact packages, and how they were arrived at."""

from datetime import datetime

from pydantic import BaseModel


class Package(BaseModel, frozen=True):
    version: str
    # Tells downloads apart: one wheel can serve many Pythons.
    file: str
    size: int
    from_source: bool


class Lock(BaseModel, frozen=True):
    python: str
    packages: dict[str, Package]
    as_of: datetime | None
    remedies: tuple[str, ...] = ()

    @property
    def versions(self) -> dict[str, str]:
        return {name: package.version for name, package in sorted(self.packages.items())}

    def requirements(self, *, from_source: bool) -> list[str]:
        return [f"{name}=={p.version}" for name, p in self.packages.items() if p.from_source == from_source]
