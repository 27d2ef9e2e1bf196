"""The cases that a pull request touches."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from harness.errors import Incomplete, InputError
from harness.git import git
from harness.inputs.catalog.folder import SHARED, Case
from harness.inputs.catalog.project import Project


def changed_cases(project: Project, cases: Sequence[Case], revision: str) -> list[Case]:
    """Since the branch left `revision`, with what is not yet committed."""
    folder = project.matrix.origin.path.parent / "cases"
    try:
        base = git(folder, "merge-base", "--", revision, "HEAD")
    except Incomplete as error:
        raise InputError(f"--changed-since: cannot compare with {revision}", log=error.log) from None
    edited = git(folder, "diff", "--name-only", "--no-renames", "--relative", "-z", base)
    added = git(folder, "ls-files", "--others", "--exclude-standard", "-z")
    paths = {PurePosixPath(name) for name in f"{edited}\0{added}".split("\0") if name}
    return [
        case
        for case in cases
        if any(path.parts[0] == case.slug for path in paths)
        or any(PurePosixPath(SHARED, f"{name}.py") in paths for name in case.about.shared)
    ]
