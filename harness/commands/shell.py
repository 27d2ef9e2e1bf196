"""`shell`: a terminal in a cell's environment, with the cell's files."""

import os
from collections.abc import Sequence
from dataclasses import replace

from harness.commands.runtime import Runtime
from harness.errors import Incomplete, Unavailable
from harness.model.cell import Cell
from harness.pythons import minor_of
from harness.replay.hardware import Allowance, available_memory, find_gpus
from harness.replay.runner import Runner
from harness.results import wording
from harness.sandboxes.choose import choose_local

SHELL = ("bash", "--norc")


def open_shell(cell: Cell, runtime: Runtime, argv: Sequence[str]) -> int:
    """Always in the local sandbox, where a terminal can simply be inherited. Returns the exit status."""
    sandbox = choose_local(runtime.store, runtime.say)
    environments = runtime.stored(sandbox)
    environment, *writer = described = [environments.describe(spec) for spec in cell.specs]
    gpus = find_gpus() if cell.device == "cuda" else []
    if cell.device == "cuda" and not gpus:
        raise Unavailable("this machine has no NVIDIA GPU")
    allowance = Allowance(runtime.budgets.memory or available_memory(), gpus[0] if gpus else None)
    runner = Runner(runtime.store, sandbox, environments)
    with (
        environments.held(described),
        environments.assembled(described),
        runner.workspace(cell.script) as workspace,
    ):
        if writer and cell.script.writer_entry:
            written = workspace.run_writer(writer[0], cell.script.writer_entry, allowance)
            if written.errors:
                raise Incomplete("the writer failed", log=written.log)
        versions = wording.versions(dict(cell.spec.pins) | {"python": minor_of(environment.python)})
        runtime.say(f"{versions}. Run `python {cell.script.entry}`; files here are discarded on exit.")
        command = workspace.command(environment, argv or SHELL, allowance)
        terminal = {"TERM": os.environ.get("TERM", "dumb"), "PS1": "(compatrix) \\$ "}
        return sandbox.attach(replace(command, variables=terminal | dict(command.variables)))
