"""Replay one cell and give its verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from harness.catalog.fields import Device
from harness.catalog.imports import imports_of
from harness.catalog.script import Script
from harness.environments.base import Environment
from harness.plan.cell import Cell
from harness.replay.ending import Ending
from harness.replay.hardware import FRAMEWORKS
from harness.replay.runner import INSIDE, Runner
from harness.results.schema import Error, Outcome, Verdict

CHECK_SECONDS = 300
IN_WRITER = "in the writer"
NO_NETWORK = "a script has no network unless it is given --network"


@dataclass
class Judge:
    runner: Runner
    _checks: dict[object, Ending] = field(default_factory=dict)

    def replay(self, cell: Cell, environment: Environment, writer: Environment | None) -> Outcome:
        script = cell.script
        if cell.device == "cuda" and (unusable := self._gpu_unusable(script, environment)):
            return unusable
        with self.runner.workspace(script) as workspace:
            if writer and script.writer_entry:
                written = workspace.run(writer, [script.writer_entry], "cpu")
                # Whatever stops the writer, the reader has not met the bug.
                if written.errors:
                    return self._failure(written, writer, script, script.writer_entry).annotated(IN_WRITER)
            ending = workspace.run_script(environment, cell.device)
        if not ending.errors:
            return _outcome(Verdict.PASSED, ending, None)
        # Before the import check: many real bugs are import errors.
        if symptom := ending.showing(script.symptoms):
            return _outcome(Verdict.REPRODUCED, ending, symptom)
        if ending.wants_compiler and not script.compiler:
            return self.replay(replace(cell, script=replace(script, compiler=True)), environment, writer)
        return self._failure(ending, environment, script, script.entry)

    def _failure(self, ending: Ending, environment: Environment, script: Script, entry: str) -> Outcome:
        """Tell a script that fails from an environment, or a machine, on which nothing could pass."""
        if fault := ending.machine_fault:
            return _outcome(Verdict.INCOMPLETE, ending, fault)
        failed = _outcome(Verdict.FAILED, ending, ending.errors[0])
        if ending.wants_network and not script.network:
            failed = failed.annotated(NO_NETWORK)
        return self._broken(environment, script, imports_of(entry, script.files).modules) or failed

    def _broken(self, environment: Environment, script: Script, modules: Sequence[str]) -> Outcome | None:
        bare = self._check(environment, script, ["bare_import.py", *modules], "cpu") if modules else None
        # A library that downloads something as it is imported is not broken.
        if not bare or not bare.errors or bare.wants_network:
            return None
        if bare.machine_fault or bare.status is None:
            return _outcome(Verdict.INCOMPLETE, bare, bare.errors[-1])
        # An illegal instruction: the wheel was built for a newer processor.
        verdict = Verdict.UNAVAILABLE if bare.errors[0].type == "SIGILL" else Verdict.UNBUILDABLE
        return _outcome(verdict, bare, bare.errors[0]).annotated("in a bare import")

    def _gpu_unusable(self, script: Script, environment: Environment) -> Outcome | None:
        """A CUDA cell must never pass, or fail, on the CPU."""
        frameworks = [name for name in imports_of(script.entry, script.files).packages if name in FRAMEWORKS]
        trial = self._check(environment, script, ["use_gpu.py", *frameworks], "cuda")
        if not trial.errors:
            return None
        return _outcome(Verdict.UNAVAILABLE, trial, trial.errors[0]).annotated("in a trial of the GPU")

    def _check(self, environment: Environment, script: Script, argv: list[str], device: Device) -> Ending:
        """Run one of our own scripts, with the cell's variables but none of its files."""
        key = (environment.executable, *argv, *script.variables.items())
        if key not in self._checks:
            check = Script(str(INSIDE / argv[0]), {}, (), CHECK_SECONDS, arguments=tuple(argv[1:]))
            with self.runner.workspace(
                replace(check, variables=script.variables, network=script.network)
            ) as space:
                self._checks[key] = space.run_script(environment, device)
        return self._checks[key]


def _outcome(verdict: Verdict, ending: Ending, error: Error | None) -> Outcome:
    return Outcome(verdict=verdict, error=error, log=ending.log, duration=round(ending.seconds, 1))
