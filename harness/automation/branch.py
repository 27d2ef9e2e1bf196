"""The `results` branch: what scheduled runs have found, and the baseline of the next."""

import tempfile
from pathlib import Path

from harness.catalog.project import Project
from harness.git import git
from harness.publish import reports
from harness.results import files
from harness.results.records import case_records
from harness.results.schema import Results

BRANCH = "refs/heads/results"
AUTHOR = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "Compatrix"), ("EMAIL", "compatrix@localhost"))
}


def pull(project: Project, folder: Path) -> str:
    """Fold the branch into the reports. The catalog says which cases there are."""
    root, cells = project.matrix.origin.path.parent, []
    if tip := _tip(root):
        with tempfile.TemporaryDirectory() as scratch:
            tree = Path(scratch, "tree")
            index = {"GIT_INDEX_FILE": f"{scratch}/index"}
            git(root, "read-tree", tip, **index)
            top = Path(git(root, "rev-parse", "--show-toplevel"))
            git(top, "checkout-index", "-a", f"--prefix={tree}/", **index)
            cells = [cell for cell in files.load_published(tree).cells if cell.case in project.cases]
    reports.merge_in(folder, [Results(cases=case_records(project), cells=cells)])
    return f"Took {len(cells)} cells from the results branch." if tip else "There is no results branch yet."


def push(project: Project, folder: Path) -> str:
    """Commit the reports on top of the branch, leaving the checkout as it is."""
    root = project.matrix.origin.path.parent
    files.load(folder / files.RESULTS)
    tip = _tip(root)
    with tempfile.TemporaryDirectory() as scratch:
        place = {
            "GIT_DIR": git(root, "rev-parse", "--absolute-git-dir"),
            "GIT_INDEX_FILE": f"{scratch}/index",
        }
        names = [name for name in (files.RESULTS, "README.md", "logs") if (folder / name).exists()]
        git(folder, "--work-tree=.", "add", "--force", *names, **place)
        tree = git(folder, "--work-tree=.", "write-tree", **place)
    if tip and tree == git(root, "rev-parse", f"{tip}^{{tree}}"):
        return "The results branch has these results already."
    commit = git(
        root, "commit-tree", tree, *(["-p", tip] if tip else []), "-m", "Update the results", **AUTHOR
    )
    git(root, "push", "origin", f"{commit}:{BRANCH}")
    return "Pushed the results branch."


def _tip(root: Path) -> str | None:
    """A remote that does not answer is an error, not an absent branch."""
    if not git(root, "ls-remote", "origin", BRANCH):
        return None
    git(root, "fetch", "origin", BRANCH)
    return git(root, "rev-parse", "FETCH_HEAD")
