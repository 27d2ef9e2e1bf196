"""Put one script to the engine on many specs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from harness.environments.remedies import elsewhen, with_undeclared
from harness.errors import Incomplete
from harness.index.release import Releases
from harness.inputs.catalog.case import REPRO
from harness.inputs.script import Question, Request
from harness.model.cell import Cell, Spec
from harness.model.fields import Device
from harness.model.result import Result, Verdict
from harness.plan.specs import spec_for
from harness.replay.engine import Replayer
from harness.replay.judge import IN_WRITER

MAX_UNDECLARED = 5


@dataclass(frozen=True)
class Asker:
    question: Question
    index: Releases
    engine: Replayer
    device: Device
    on_result: Callable[[Result], None]
    writer: Spec | None

    def spec(self, request: Request) -> Spec:
        return spec_for(request, self.index)

    def cell(self, spec: Spec) -> Cell:
        return Cell(self.question.name, REPRO, self.device, self.question.script, spec, self.writer)

    def exactly(self, specs: Sequence[Spec]) -> list[Result]:
        distinct = list(dict.fromkeys(specs))
        results = self.engine.replay([self.cell(spec) for spec in distinct], on_result=self.on_result)
        if self.engine.stopped:
            raise Incomplete("interrupted", hint="Finished runs are cached, so the same command resumes.")
        return [results[distinct.index(spec)] for spec in specs]

    def ask(self, specs: Sequence[Spec]) -> list[Result]:
        """As `exactly`, but an environment that does not install or import gets its second chances."""
        return [self.settle(spec, result)[1] for spec, result in zip(specs, self.exactly(specs), strict=True)]

    def settle(self, spec: Spec, first: Result) -> tuple[Spec, Result]:
        """The spec that gave a working environment, with its result; or else the first ones."""
        if first.verdict != Verdict.UNBUILDABLE or IN_WRITER in (first.note or ""):
            return spec, first
        remedies: list[str] = []
        base, result = spec, first
        while len(remedies) < MAX_UNDECLARED and (addition := with_undeclared(base, result, self.index)):
            base = addition[0]
            remedies.append(addition[1])
            (result,) = self.exactly([base])
            if result.verdict != Verdict.UNBUILDABLE:
                return base, _remedied(result, remedies)
        may_move_cutoff = self.question.request.when is None
        # An addition that did not even install is dropped again.
        if not result.packages:
            base, result, remedies = spec, first, []
        for other, remedy in elsewhen(base, result, self.index, may_move_cutoff=may_move_cutoff):
            (attempt,) = self.exactly([other])
            if attempt.verdict != Verdict.UNBUILDABLE:
                return other, _remedied(attempt, [*remedies, remedy])
        return spec, first


def _remedied(result: Result, remedies: list[str]) -> Result:
    return result.model_copy(update={"remedies": (*remedies, *result.remedies)})
