"""Replay one cell and give its verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from harness.catalog.fields import Device
from harness.environments.base import Environment
from harness.plan.cell import Cell
from harness.replay.ending import Ending
from harness.replay.gpu import FRAMEWORKS
from harness.replay.imports import imported_modules
from harness.replay.runner import INSIDE, Runner
from harness.results.schema import Error, Outcome, Verdict

CHECK_SECONDS = 300


@dataclass
class Judge:
    runner: Runner
    _checks: dict[object, Ending] = field(default_factory=dict)

    def replay(self, cell: Cell, environment: Environment, writer: Environment | None) -> Outcome:
        script = cell.script
        if cell.device == "cuda" and (unusable := self._gpu_unusable(cell, environment)):
            return unusable
        with self.runner.workspace(script.files) as folder:

            def run(where: Environment, entry: str, device: Device) -> Ending:
                return self.runner.run(
                    where, [entry], folder, device=device, timeout=script.timeout, compiler=script.compiler
                )

            if writer and script.writer_entry:
                written = run(writer, script.writer_entry, "cpu")
                # Whatever stops the writer, the reader has not met the bug.
                if written.errors:
                    failure = self._failure(
                        written, writer, imported_modules(script.writer_entry, script.files)
                    )
                    return failure.annotated("in the writer")
            ending = run(environment, script.entry, cell.device)
        if not ending.errors:
            return _outcome(Verdict.PASSED, ending, None)
        # Before the import check: many real bugs are import errors.
        if symptom := ending.showing(script.symptoms):
            return _outcome(Verdict.REPRODUCED, ending, symptom)
        return self._failure(ending, environment, imported_modules(script.entry, script.files))

    def _failure(self, ending: Ending, environment: Environment, modules: Sequence[str]) -> Outcome:
        """Tell a script that fails from an environment, or a machine, on which nothing could pass."""
        if fault := ending.machine_fault:
            return _outcome(Verdict.INCOMPLETE, ending, fault)
        return self._broken(environment, modules) or _outcome(Verdict.FAILED, ending, ending.errors[0])

    def _broken(self, environment: Environment, modules: Sequence[str]) -> Outcome | None:
        bare = self._check(environment, "bare_import.py", modules, "cpu") if modules else None
        if not bare or not bare.errors:
            return None
        if bare.machine_fault or bare.status is None:
            return _outcome(Verdict.INCOMPLETE, bare, bare.errors[-1])
        # An illegal instruction: the wheel was built for a newer processor.
        verdict = Verdict.UNAVAILABLE if bare.errors[0].type == "SIGILL" else Verdict.UNBUILDABLE
        return _outcome(verdict, bare, bare.errors[0]).annotated("in a bare import")

    def _gpu_unusable(self, cell: Cell, environment: Environment) -> Outcome | None:
        """A CUDA cell must never pass, or fail, on the CPU."""
        imported = {name.partition(".")[0] for name in imported_modules(cell.script.entry, cell.script.files)}
        trial = self._check(environment, "use_gpu.py", [n for n in FRAMEWORKS if n in imported], "cuda")
        if not trial.errors:
            return None
        return _outcome(Verdict.UNAVAILABLE, trial, trial.errors[0]).annotated("in a trial of the GPU")

    def _check(
        self, environment: Environment, script: str, arguments: Sequence[str], device: Device
    ) -> Ending:
        key = (environment.executable, script, *arguments)
        if key not in self._checks:
            with self.runner.workspace({}) as folder:
                argv = [str(INSIDE / script), *arguments]
                self._checks[key] = self.runner.run(
                    environment, argv, folder, device=device, timeout=CHECK_SECONDS
                )
        return self._checks[key]


def _outcome(verdict: Verdict, ending: Ending, error: Error | None) -> Outcome:
    return Outcome(verdict=verdict, error=error, log=ending.log, duration=round(ending.seconds, 1))
