"""Pick one cell of the catalog."""

from collections.abc import Sequence

from harness.commands.runtime import Runtime
from harness.commands.scope import Scope
from harness.inputs.catalog.matrix import Profile
from harness.inputs.catalog.project import Project
from harness.model.cell import Cell
from harness.plan.planner import PLACES


def pick_cell(project: Project, runtime: Runtime, slug: str, variant: str, only: Sequence[str]) -> Cell:
    """The first that matches, in the order of the plan: the reported one, boundaries, newest, listed."""
    everywhere: Profile = dict.fromkeys(PLACES, "all")
    scope = Scope(project, project.select([slug]), everywhere, only, [variant])
    plan = scope.plan(runtime.index, runtime.device)
    plan.require_index()
    return plan.cells[0]
