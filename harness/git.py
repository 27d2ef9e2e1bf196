"""Run git."""

import os
import subprocess
from pathlib import Path

from harness.errors import Incomplete
from harness.scrub import without_addresses


def git(folder: Path, *arguments: str | Path, **variables: str) -> str:
    done = subprocess.run(
        ["git", *arguments],
        cwd=folder,
        env=os.environ | variables,
        capture_output=True,
        text=True,
        errors="surrogateescape",
        check=False,
    )
    if done.returncode:
        raise Incomplete("git failed", log=without_addresses(done.stderr.strip()))
    return done.stdout.strip()
