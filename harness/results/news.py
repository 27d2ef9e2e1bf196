"""What differs between two sets of results."""

from pydantic import BaseModel

from harness.model.result import Result, Verdict
from harness.results.schema import Results
from harness.results.surprises import Baseline


class News(BaseModel, frozen=True):
    """Each cell's `change` holds its earlier verdict, and the packages that moved."""

    regressed: list[Result] = []
    fixed: list[Result] = []
    changed: list[Result] = []
    new: list[Result] = []
    incomplete: list[Result] = []


def compare(old: Results, new: Results) -> News:
    baseline, news = Baseline(old), News()
    before = {cell.key: cell for cell in old.cells}
    for cell in (cell for cell in new.cells if not new.is_stale(cell)):
        same = before.get(cell.key)
        if same and (same.verdict, same.scripts) == (cell.verdict, cell.scripts):
            continue
        previous = baseline.previous(cell)
        marked = cell.model_copy(update={"change": baseline.change(cell), "log": ""})
        if not cell.verdict.is_real:
            news.incomplete.extend([marked] if cell.verdict == Verdict.INCOMPLETE else [])
        elif baseline.surprise(cell):
            news.regressed.append(marked)
        elif not previous or previous.verdict == cell.verdict:
            news.new.append(marked)
        else:
            (news.fixed if cell.verdict == Verdict.PASSED else news.changed).append(marked)
    return news
