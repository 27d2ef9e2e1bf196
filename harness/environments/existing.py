"""An environment that the user already has. It is read, never changed."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from packaging.utils import canonicalize_name

from harness.environments.base import Environment
from harness.errors import InputError
from harness.model.cell import Spec
from harness.sandboxes.base import may_be_shown

DESCRIBE = Path(__file__).parent / "inside/describe_python.py"
# These decide what the interpreter can import and load, so they are part of the environment.
SEARCH_PATHS = ("PYTHONPATH", "LD_LIBRARY_PATH")


class ExistingEnvironment:
    """Stands in for every spec, under `--interpreter`."""

    def __init__(self, interpreter: str) -> None:
        facts = _inspect(interpreter)
        paths = {name: _absolute(os.environ[name]) for name in SEARCH_PATHS if os.environ.get(name)}
        variables = {name: os.pathsep.join(value) for name, value in paths.items()}
        if facts["user_base"]:
            variables["PYTHONUSERBASE"] = facts["user_base"]
        folders = {Path(path) for path in (*facts["folders"], *paths.get("LD_LIBRARY_PATH", ()))}
        self.environment = Environment(
            executable=Path(facts["executable"]),
            python=facts["version"],
            # The first on the path is the one that is imported.
            packages=dict(sorted({canonicalize_name(n): v for n, v in reversed(facts["packages"])}.items())),
            folders=tuple(sorted(filter(may_be_shown, folders))),
            programs=(Path(facts["executable"]).parent,),
            identity=None,
            variables=variables,
        )

    def describe(self, spec: Spec) -> Environment:
        return self.environment


def _absolute(search_path: str) -> list[str]:
    return [os.path.abspath(entry) for entry in search_path.split(os.pathsep) if entry]


def _inspect(interpreter: str) -> dict[str, Any]:
    inside_prefix = Path(interpreter, "bin/python")
    executable = shutil.which(inside_prefix if inside_prefix.exists() else interpreter)
    if not executable:
        raise InputError(f"--interpreter: {interpreter} is not a program")
    try:
        answer = subprocess.run(
            [executable, "-B", DESCRIBE],
            capture_output=True,
            stdin=subprocess.DEVNULL,
            timeout=120,
            check=True,
        )
        return dict(json.loads(answer.stdout.splitlines()[-1]))
    except (OSError, subprocess.SubprocessError, ValueError, IndexError):
        raise InputError(f"--interpreter: {interpreter} is not a working Python 3.6 or later") from None
