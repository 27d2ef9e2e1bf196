"""Run one pytest test as `python -m pytest` would, and end as a script does: with the test's own error."""

import importlib
import os
import sys
from typing import Any


class Watcher:
    def __init__(self) -> None:
        self.errors: "list[BaseException]" = []
        self.passed = False

    def pytest_exception_interact(self, call: Any) -> None:
        error = call.excinfo.value
        if type(error).__name__ == "CollectError":
            error = error.__cause__ or error.__context__ or error
        self.errors.append(error)

    def pytest_runtest_logreport(self, report: Any) -> None:
        self.passed |= report.when == "call" and report.passed


if __name__ == "__main__":
    sys.path[0] = os.getcwd()
    watcher = Watcher()
    status = importlib.import_module("pytest").main(
        ["-q", "-p", "no:cacheprovider", *sys.argv[1:]], [watcher]
    )
    if watcher.errors:
        raise watcher.errors[0]
    if status or not watcher.passed:
        raise RuntimeError(f"the test was skipped or did not run (pytest's exit status was {int(status)})")
