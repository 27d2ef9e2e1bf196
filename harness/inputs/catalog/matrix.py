"""matrix.yaml: the versions of each library, and the profiles."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from harness.inputs.catalog.yaml_file import Document
from harness.model.fields import TEXT_OR_NUMBER, Device, Name, PythonMinor, Section, Size, exact_version

LATEST = "latest"
MINORS_SINCE = "minors since "

Place = Literal["reported", "boundaries", "newest", "listed", "today", "exact", "install"]
Scripts = Literal["all", "main", "failing"]
Profile = dict[Place, Scripts]


def _version_rule(text: str) -> str:
    rule = " ".join(text.lower().split())
    try:
        if rule.startswith(MINORS_SINCE):
            return MINORS_SINCE + exact_version(rule.removeprefix(MINORS_SINCE))
        return rule if rule == LATEST else exact_version(rule)
    except ValueError:
        raise ValueError(f"{text!r} is not a version, `{LATEST}` or `{MINORS_SINCE}X.Y`") from None


class Library(Section):
    """The versions of one library to run, and the packages that provide it."""

    versions: tuple[Annotated[str, AfterValidator(_version_rule), TEXT_OR_NUMBER], ...] = Field(
        (LATEST,), min_length=1
    )
    # Where a library ships under several names, the first that has a release provides it.
    packages: dict[Device, tuple[Name, ...]] = Field(default_factory=dict)
    # The extras that a device needs, in releases that have them.
    extras: dict[Device, tuple[Name, ...]] = Field(default_factory=dict)


class Budgets(Section):
    """How much disk and memory a run may use."""

    # For the whole store.
    disk: Size = 20_000_000_000
    # For one cell; by default, a share of what is free.
    memory: Size | None = None


class Matrix(Document):
    """The versions that the catalog runs on, and the profiles that choose among them."""

    python: tuple[PythonMinor, ...] = ()
    libraries: dict[Name, Library] = Field(default_factory=dict)
    budgets: Budgets = Field(default_factory=Budgets)
    profiles: dict[str, Profile] = Field(min_length=1)

    def packages_of(self, library: str, device: Device) -> tuple[str, ...]:
        return self.libraries.get(library, Library()).packages.get(device) or (library,)

    def names_of(self, library: str) -> list[str]:
        """Every name under which the library may be installed."""
        return [*self.packages_of(library, "cpu"), *self.packages_of(library, "cuda"), library]
