"""Run a script in a sandbox: a fresh process, a scratch folder, a private HOME."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from harness.catalog.fields import Device
from harness.environments.base import Environment, Environments
from harness.errors import Incomplete
from harness.replay.ending import Ending
from harness.replay.gpu import gpu_variables
from harness.sandboxes.base import SYSTEM_PATH, Command, Sandbox
from harness.store import Store

INSIDE = Path(__file__).resolve().with_name("inside")
# The supervisor enforces the timeout; this is for when it cannot.
SPARE_SECONDS = 60

VARIABLES = {
    "LANG": "C.UTF-8",
    "USER": "compatrix",
    "LOGNAME": "compatrix",
    "PYTHONDONTWRITEBYTECODE": "1",
    # Libraries that reach outward unless told not to.
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "NO_GCE_CHECK": "true",
    # Ray's workers run at nice 15, and would starve beside other cells.
    "RAY_worker_niceness": "0",
}
# Without it, Ray asks cloud metadata services which cloud it is on.
HOME_FILES = {"ray_bootstrap_config.yaml": b"{}"}


@dataclass(frozen=True)
class Runner:
    store: Store
    sandbox: Sandbox
    environments: Environments

    @contextmanager
    def workspace(self, files: Mapping[str, bytes]) -> Iterator[Path]:
        with self.store.scratch() as scratch:
            yield _fill(scratch / "work", files)

    def run(
        self,
        environment: Environment,
        argv: Sequence[str],
        folder: Path,
        *,
        device: Device,
        timeout: float,
        compiler: bool = False,
    ) -> Ending:
        tools = [prefix] if compiler and (prefix := self.environments.compiler()) else []
        path = [*environment.programs, *(prefix / "bin" for prefix in tools), SYSTEM_PATH]
        request = {"argv": argv, "timeout": timeout, "programs": ["g++"] if compiler else []}
        with self.store.scratch() as scratch:
            home = _fill(scratch / "home", HOME_FILES)
            variables = VARIABLES | gpu_variables(device) | dict(environment.variables)
            variables |= {"HOME": str(home), "PATH": ":".join(map(str, path)), "COMPATRIX_DEVICE": device}
            command = Command(
                [environment.executable, "-I", "-S", "-B", INSIDE / "supervise.py", json.dumps(request)],
                folder,
                timeout + SPARE_SECONDS,
                variables,
                readable=[INSIDE, *environment.folders, *tools],
                writable=[home],
                gpu=device == "cuda",
            )
            output = self.sandbox.run(command).output.strip()
        last_line = output.rpartition("\n")[2]
        try:
            return Ending.model_validate_json(last_line)
        except ValidationError:
            raise Incomplete(f"the script could not be run: {last_line or 'no answer'}", log=output) from None


def _fill(folder: Path, files: Mapping[str, bytes]) -> Path:
    folder.mkdir()
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder
