"""The results as JUnit XML. A known bug that reproduces is a success; a surprise is a failure."""

import re
from collections import Counter
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from harness.model.result import Result, Verdict
from harness.results import wording
from harness.results.schema import Results
from harness.results.surprises import surprise

NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
COUNTS = {"failure": "failures", "error": "errors", "skipped": "skipped"}


def junit(results: Results) -> str:
    root = Element("testsuites", name="compatrix")
    for slug, group in groupby(sorted(results.cells, key=lambda cell: cell.case), key=lambda cell: cell.case):
        suite = SubElement(root, "testsuite", name=slug)
        marks = Counter(_add(suite, cell, results.is_stale(cell)) for cell in group)
        suite.set("tests", str(marks.total()))
        suite.attrib |= {total: str(marks[tag]) for tag, total in COUNTS.items()}
    indent(root)
    return NOT_XML.sub("", tostring(root, "unicode", xml_declaration=False)) + "\n"


def _add(suite: Element, cell: Result, stale: bool) -> str | None:
    name = f"{cell.variant} on {cell.device}: {wording.cell(cell)}"
    test = SubElement(suite, "testcase", classname=cell.case, name=name, time=str(cell.duration))
    summary = f"{cell.verdict} {'; '.join(wording.details(cell))}".strip()
    tag = {Verdict.UNAVAILABLE: "skipped", Verdict.INCOMPLETE: "error"}.get(cell.verdict)
    if stale:
        tag, summary = "skipped", "stale: the scripts have changed since it ran"
    elif why := surprise(cell, cell.change.verdict if cell.change else None):
        tag, summary = "failure", f"{why}; now {summary}"
    if tag:
        SubElement(test, tag, message=summary)
    SubElement(test, "system-out").text = summary
    return tag
