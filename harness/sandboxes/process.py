"""A plain process tree: for our own tools, and for replays where the kernel offers no confinement."""

import os
import platform
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from harness.errors import Incomplete
from harness.hashing import digest
from harness.sandboxes.base import Command, Finished
from harness.sandboxes.lifeline import if_we_die

MAX_OUTPUT_BYTES = 1_000_000
SECONDS_TO_TIDY = 5


class ProcessSandbox:
    """Runs a command as a process group that can be ended whole. Its subclasses add the confinement."""

    name = "local"
    isolation = "none"

    def __init__(self) -> None:
        self.fingerprint = digest(self.isolation, platform.machine(), platform.libc_ver())
        self._running: set[int] = set()
        self._stopped = False

    def run(self, command: Command) -> Finished:
        with self._prepared(command) as (argv, variables):
            return self._spawn(argv, variables, command)

    def attach(self, command: Command) -> int:
        """Run on the caller's terminal, for as long as it takes. Returns the exit status."""
        with self._prepared(command) as (argv, variables):
            return subprocess.call(argv, cwd=command.folder, env=variables)

    @contextmanager
    def _prepared(self, command: Command) -> Iterator[tuple[Sequence[str | Path], dict[str, str]]]:
        # Short on purpose: libraries put Unix sockets there, whose paths end at 107 bytes.
        with tempfile.TemporaryDirectory(prefix="cx", dir="/tmp", ignore_cleanup_errors=True) as private:
            yield command.argv, command.environment(private) | command.only_its_gpu()

    def stop(self) -> None:
        self._stopped = True
        for group in list(self._running):
            _signal(group, signal.SIGTERM)

    def close(self) -> None:
        self.stop()

    def _spawn(self, argv: Sequence[str | Path], variables: dict[str, str], command: Command) -> Finished:
        self._refuse_if_stopped()
        with (
            tempfile.TemporaryFile() as output,
            subprocess.Popen(
                argv,
                cwd=command.folder,
                env=variables,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            ) as process,
            if_we_die("/bin/sh", "-c", f"kill -TERM -{process.pid}"),
        ):
            self._running.add(process.pid)
            try:
                self._refuse_if_stopped()
                status = _wait(process, command.timeout)
            finally:
                _end(process)
                self._running.discard(process.pid)
            self._refuse_if_stopped()
            output.seek(max(0, output.seek(0, os.SEEK_END) - MAX_OUTPUT_BYTES))
            return Finished(status, output.read().decode(errors="replace"), self.isolation != "none")

    def _refuse_if_stopped(self) -> None:
        if self._stopped:
            raise Incomplete("interrupted")


def _wait(process: subprocess.Popen[bytes], timeout: float) -> int | None:
    """Popen's own timeout polls, which would add up to 50 ms to every command."""
    waiter = threading.Thread(target=process.wait, daemon=True)
    waiter.start()
    waiter.join(timeout)
    return process.returncode


def _end(process: subprocess.Popen[bytes]) -> None:
    _signal(process.pid, signal.SIGTERM)
    with suppress(subprocess.TimeoutExpired):
        process.wait(SECONDS_TO_TIDY)
    _signal(process.pid, signal.SIGKILL)


def _signal(group: int, number: signal.Signals) -> None:
    with suppress(ProcessLookupError):
        os.killpg(group, number)
