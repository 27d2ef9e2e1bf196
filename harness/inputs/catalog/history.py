"""When a case was last edited."""

from contextlib import suppress
from datetime import UTC, datetime

from harness.errors import Incomplete
from harness.git import git
from harness.inputs.catalog.folder import SHARED, Case


def last_edit(case: Case) -> datetime:
    """The date of its last commit, which every clone agrees on; with changes that git lacks, of its files."""
    folder = case.about.origin.path.parent
    paths = [folder, *(folder.parent / SHARED / f"{name}.py" for name in case.about.shared)]
    with suppress(Incomplete, OSError, ValueError):
        if not git(
            folder, "status", "--porcelain", "--untracked-files=all", "--", *paths, GIT_OPTIONAL_LOCKS="0"
        ):
            committed = git(folder, "rev-list", "-1", "--first-parent", "--timestamp", "HEAD", "--", *paths)
            return datetime.fromtimestamp(int(committed.partition(" ")[0]), UTC)
    # Unlike the time of modification, this one moves when an older file is put back.
    return datetime.fromtimestamp(max(path.lstat().st_ctime for path in (*paths, *folder.rglob("*"))), UTC)
