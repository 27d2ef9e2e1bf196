"""Start one script as `python script.py` would, and print how it ended as a line of JSON.

A sandbox cannot tell a signal from an exit status, and a script that is PID 1 ignores signals; a parent can.
"""

import contextlib
import ctypes
import glob
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time

HOOK = os.path.join(os.path.dirname(os.path.abspath(__file__)), "hook")
HEAD_BYTES = 4_000
TAIL_BYTES = 12_000
PR_SET_CHILD_SUBREAPER = 36


class Log(threading.Thread):
    """Drains a pipe, keeping its start and its end."""

    def __init__(self, pipe: int) -> None:
        super().__init__(daemon=True)
        self.pipe, self.kept, self.dropped = pipe, bytearray(), 0

    def run(self) -> None:
        for chunk in iter(lambda: os.read(self.pipe, 65536), b""):
            self.kept += chunk
            excess = max(0, len(self.kept) - HEAD_BYTES - TAIL_BYTES)
            del self.kept[HEAD_BYTES : HEAD_BYTES + excess]
            self.dropped += excess

    def text(self) -> str:
        head, tail = self.kept[:HEAD_BYTES], self.kept[HEAD_BYTES:]
        if self.dropped:
            # Whole lines only: half a path could not be recognised and hidden.
            head = (head.rpartition(b"\n")[0] or head) + b"\n[about %d bytes left out]\n" % self.dropped
            tail = tail.partition(b"\n")[2] or tail
        return (head + tail).decode(errors="replace")


def children() -> "list[int]":
    found = []
    for path in glob.glob("/proc/[0-9]*/stat"):
        with contextlib.suppress(OSError), open(path, "rb") as stat:
            if stat.read().rpartition(b")")[2].split()[1:2] == [b"%d" % os.getpid()]:
                found.append(int(path.split("/")[2]))
    return found


def end_descendants() -> None:
    """As the subreaper we inherit every orphan, so each round exposes the next generation."""
    for generation in iter(children, []):
        for pid in generation:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)


def supervise(argv: "list[str]", timeout: float) -> "dict[str, object]":
    chain_file = os.path.join(tempfile.mkdtemp(), "chain.json")
    path = os.pathsep.join(filter(None, [HOOK, os.environ.get("PYTHONPATH")]))
    variables = dict(os.environ, PYTHONPATH=path, COMPATRIX_CHAIN=chain_file)
    reading, writing = os.pipe()
    log = Log(reading)
    log.start()
    started = time.monotonic()
    try:
        # A session of its own, so that a script that signals its process group does not end us.
        script = subprocess.Popen(
            [sys.executable, *argv], env=variables, stdout=writing, stderr=writing, start_new_session=True
        )
        os.close(writing)
        waiter = threading.Thread(target=script.wait, daemon=True)
        waiter.start()
        waiter.join(timeout)
        status, seconds = script.returncode, time.monotonic() - started
        script.kill()
        waiter.join()
    finally:
        end_descendants()
    log.join(5)
    chain = []
    with contextlib.suppress(OSError, ValueError), open(chain_file) as file:
        chain = json.load(file)
    return {"status": status, "chain": chain, "log": log.text(), "seconds": seconds}


def main() -> None:
    request = json.loads(sys.argv[1])
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    missing = [program for program in request["programs"] if not shutil.which(program)]
    if missing:
        sys.exit("there is no " + missing[0] + " here")
    print("\n" + json.dumps(supervise(request["argv"], request["timeout"])))


if __name__ == "__main__":
    main()
