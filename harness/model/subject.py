"""The one thing that is replayed, whether it came from the catalog or from a user."""

from dataclasses import dataclass

from harness.model.cell import Cell, Spec
from harness.model.fields import Device
from harness.model.needs import Needs
from harness.model.script import Script

# The name of a case's failing script, and of a user's own.
REPRO = "repro"


@dataclass(frozen=True)
class Subject:
    """A script with its files, command and symptoms, and what it needs installed on one device."""

    case: str
    variant: str
    device: Device
    script: Script
    needs: Needs
    # Those of the script that runs before it, if one does.
    writer: Needs | None = None

    def cell(self, spec: Spec, writer: Spec | None = None, *, reported: bool = False) -> Cell:
        return Cell(self.case, self.variant, self.device, self.script, spec, writer, reported)
