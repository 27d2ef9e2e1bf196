"""Pick one cell of the catalog."""

from collections.abc import Sequence

from harness.catalog.matrix import Profile
from harness.catalog.project import Project
from harness.matrix.selection import Selection
from harness.plan.cell import Cell
from harness.plan.planner import PLACES
from harness.workbench import Workbench


def pick_cell(project: Project, bench: Workbench, slug: str, variant: str, only: Sequence[str]) -> Cell:
    """The first that matches, in the order of the plan: the reported one, boundaries, newest, listed."""
    everywhere: Profile = dict.fromkeys(PLACES, "all")
    selection = Selection(project, project.select([slug]), everywhere, only, [variant])
    plan = selection.plan(bench.index, bench.device)
    plan.require_index()
    return plan.cells[0]
