"""Search a program's output for what it said, leaving out the source code that it only echoed."""

import codecs
import re
from typing import Callable, Iterable

# Enough to hold a match that spans two pieces of the output.
OVERLAP = 8_000
LONGEST_LINE = 100_000
CONTEXT = 300
# Takes an echo's place, so that the words on either side do not join.
GAP = "\0\n"
COLOUR = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
# Any prefix may come first, such as a logger's or a worker's. The second form is pytest's.
FRAME = re.compile(r'(?:^|(?<=  ))File "[^"]*", line \d+(?:,? in .*)?$|^(?=\S.*\.py:\d+: in \S+$)')
WARNING = re.compile(r"(?<!\S)(\S+\.py|\S+(?=:\d+: \w*Warning:)):(\d{1,9}): [A-Z]\w*:(?!\S)")
# Code beside its line number, as rich, IPython and compilers show it; and the names of pytest's tests.
LISTING = re.compile(
    r"[\s│❱]+\d+ [│|]|│ [❱ ] +\d+ |-+> \d+ |\S+\.py::|(?:FAILED|ERROR|PASSED|XFAIL|XPASS) \S+\.py\b"
)
PYTEST_SECTION = re.compile(r"=+ (.+) =+$|\d+ (?:failed|passed|error).* in [\d.]+ ?s")
PYTEST_REPORTS = ("FAILURES", "ERRORS", "XFAILURES", "PASSES")
PYTEST_TITLE = re.compile(r"_+ .+ _+$")
PYTEST_CAPTURED = re.compile(r"-+ Captured .+ -+$")
UNITTEST_RULE = "=" * 70


class Echoes:
    """Tells, line after line, which ones a traceback, a warning or a test runner quotes from the source."""

    def __init__(self, source_line: Callable[[str, int], str] = lambda path, number: "") -> None:
        self.source_line = source_line
        self.previous = ""
        # The column of the last frame's heading, under which its code is indented.
        self.frame: "int | None" = None
        # Of a warning whose code is still to come: that code if it can be read, and the columns it may have.
        self.warning: "tuple[str, set[int]] | None" = None
        self.in_reports = self.in_pytest_traceback = self.in_unittest_title = False

    def removed_from(self, text: str) -> str:
        lines = COLOUR.sub("", text).splitlines(True)
        return "".join(GAP if self._is_echo(line.rstrip()) else line for line in lines)

    def _is_echo(self, line: str) -> bool:
        # Each must see every line, to keep its place.
        echo = self._of_traceback(line) | self._of_warning(line) | self._of_pytest(line)
        return echo | self._of_unittest(line) or bool(LISTING.match(line))

    def _of_traceback(self, line: str) -> bool:
        heading = FRAME.search(line) if 'File "' in line or ": in " in line else None
        if heading:
            self.frame = heading.start()
        elif self.frame is not None and line[max(0, self.frame - 1) : self.frame + 2].strip():
            self.frame = None
        return self.frame is not None

    def _of_warning(self, line: str) -> bool:
        heading = WARNING.search(line) if ".py:" in line or "Warning:" in line else None
        if heading:
            code = self.source_line(heading.group(1), int(heading.group(2))).strip()
            self.warning = code, {heading.start(), len(line) - len(line.lstrip())}
        elif self.warning:
            code, columns = self.warning
            if line.endswith("  " + code) if code else any(re.match(r"  \S", line[c:]) for c in columns):
                self.warning = None
                return True
        return False

    def _of_pytest(self, line: str) -> bool:
        """Of its tracebacks, only the lines marked E are the error."""
        section = PYTEST_SECTION.match(line)
        if section:
            self.in_reports, self.in_pytest_traceback = section.group(1) in PYTEST_REPORTS, False
        elif self.in_reports and PYTEST_TITLE.match(line):
            self.in_pytest_traceback = True
        elif self.in_reports and PYTEST_CAPTURED.match(line):
            self.in_pytest_traceback = False
        return self.in_pytest_traceback and not line.startswith("E ")

    def _of_unittest(self, line: str) -> bool:
        """A failure's title has the test's name, its parameters and its docstring."""
        begins = self.previous == UNITTEST_RULE and line.startswith(("FAIL: ", "ERROR: "))
        echo = begins or self.in_unittest_title
        self.previous, self.in_unittest_title = line, begins
        return echo


class Search:
    """Finds the first of some patterns in output that comes in pieces, and keeps little of it."""

    def __init__(self, patterns: Iterable[str], echoes: Echoes) -> None:
        self.pattern, self.echoes = re.compile("|".join(patterns)), echoes
        self.decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self.recent = self.unfinished = ""
        # The lines that hold the match.
        self.found: "str | None" = None

    def feed(self, data: bytes, last: bool = False) -> None:
        if self.found is not None:
            return
        text = self.unfinished + self.decoder.decode(data, last)
        end = len(text) if last or len(text) > LONGEST_LINE + len(data) else text.rfind("\n") + 1
        text, self.unfinished = self.recent + self.echoes.removed_from(text[:end]), text[end:]
        self.recent = text[-OVERLAP:]
        match = self.pattern.search(text)
        if match:
            before = text[: match.start()][-CONTEXT:].rpartition("\n")[2]
            after = text[match.end() :][:CONTEXT].partition("\n")[0]
            self.found = (before + match.group() + after).strip()
