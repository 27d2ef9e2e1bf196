"""One question from start to end: an engine to ask it with, and reports if they were asked for."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness.commands.runtime import Runtime
from harness.errors import InputError
from harness.inputs.catalog.case import REPRO
from harness.inputs.script import Question
from harness.model.cell import Cell
from harness.model.result import Result
from harness.plan.specs import spec_for
from harness.publish import reports, terminal
from harness.replay.large_files import a_few
from harness.results import files
from harness.results.records import record_from_cells, variant_record
from harness.results.schema import CaseRecord, Results
from harness.scrub import without_escapes, without_passwords
from harness.search.asker import Asker


@dataclass(frozen=True)
class Inquiry:
    question: Question
    runtime: Runtime
    out: Path | None = None

    @contextmanager
    def asker(self) -> Iterator[Asker]:
        if self.out:
            # Better to refuse a damaged file now than after the work.
            published, name = files.load_published(self.out, logs=False), self.question.name
            if name in published.retired or (name in published.cases and published.cases[name].source):
                hint = "Rename the script, or write elsewhere with --out."
                raise InputError(f"in {self.out}, {name} is the name of a catalog's case", hint=hint)
            reports.claim(self.out)
        index, request, python = self.runtime.index, self.question.writer, self.question.request.python
        writer = spec_for(request, index, preferred_python=python) if request else None
        with self.runtime.engine() as engine, terminal.progress(None) as show:
            if large := list(self.question.script.large):
                how = (
                    "all is copied for each run"
                    if engine.sandbox.isolation == "none"
                    else "the largest are read-only"
                )
                self.runtime.say(
                    f"The script's folder is large, so verdicts are not cached ({how}): {a_few(large)}"
                )
            yield Asker(self.question, index, engine, self.runtime.device, show, writer)

    def settled(self) -> tuple[Cell, Result]:
        """Run the script once. The cell is the one that ran, with whatever remedies it took."""
        with self.asker() as asker:
            spec = asker.spec(self.question.request)
            spec, result = asker.settle(spec, asker.exactly([spec])[0])
            return asker.cell(spec), result

    def publish(self, cells: Sequence[Result]) -> None:
        if self.out:
            run = Results(cases={self.question.name: self._record(cells)}, cells=list(cells))
            reports.update(self.out, own=run)

    def _record(self, cells: Sequence[Result]) -> CaseRecord:
        script = self.question.script
        title = without_escapes(script.entry)
        variants = {REPRO: variant_record("failure", title, script)}
        symptoms = tuple(
            s.model_copy(update={"message": without_passwords(s.message)}) for s in script.symptoms
        )
        known = {"title": title, "symptoms": symptoms, "variants": variants}
        return record_from_cells(cells).model_copy(update=known)
