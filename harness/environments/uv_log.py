"""Read what uv printed: whose fault a failure is, why it happened, and which tools a build used."""

import re
from collections.abc import Iterable

from packaging.utils import canonicalize_name

from harness.errors import BuildFailed, Incomplete, Unbuildable

OUR_FAULT = re.compile(
    r"Failed to fetch|error sending request|could not be queried|valid authentication"
    r"|No space left on device|Cannot allocate memory|Killed signal|signal: 9"
    r"|(?:gcc|g\+\+|\bcc|c\+\+|gfortran|cargo|rustc|make)'?: (?:No such file|(?:command )?not found)"
    r"|can't find Rust compiler|Unknown compiler"
    r"|Temporary failure in name resolution|Name or service not known"
)
NO_SOLUTION, BUILD_ERROR = "No solution found", "build backend returned an error"
UNREADABLE_BUILD = "Failed to parse metadata from built wheel"
STALE = re.compile(
    r"^ *cause: (?:Hash mismatch|Size mismatch|HTTP status client error \((?:403|404|410))", re.MULTILINE
)
INVALID_METADATA = re.compile(
    r"Metadata for `([^`]+)` \(v([^)]+)\) could not be parsed"
    r"|^error: `([^`=]+)==([^`]+)` has invalid metadata",
    re.MULTILINE,
)
NOT_FOUND = re.compile(r"([\w.-]+)(?:\[\S*\])? was not found in the package registry")
TOO_FEW = re.compile(
    r"(?:[Bb]ecause|and) (?:only(?: the following versions of)?|there \w+ no versions? of) ([\w.-]+)"
)
HIDDEN_PIN = re.compile(r"`([\w.-]+)` was filtered by `exclude-newer`[^`]*The requested version")
WITHOUT_WHEEL = re.compile(r"(?:only found wheels for|Failed to (?:download and )?build) `([\w.-]+)")
# A release was passed over for a reason that a remedy, or a build, may take away.
INCONCLUSIVE = re.compile(
    r"filtered by `exclude-newer`|upload date|invalid metadata|no usable wheels|Failed to "
)
# Resolving for all Pythons at once, uv shows a requirement's marker in braces.
DEPENDS_ON_PYTHON = re.compile(r"\{|Python|wheel")
# Each runs on over its indented lines, up to the next cause or a blank line.
REASON = re.compile(r"^(?:error|  cause): (.+(?:\n {3,}\S.*)*)", re.MULTILINE)
ERROR_LINE = re.compile(r"^ *((?:[\w.]*(?:Error|Exception)\b|(?i:.*\berror\b.*:)).*)", re.MULTILINE)
# Only in this much detail does uv name a build's tools, and the releases that it skips.
DETAIL = {"RUST_LOG": "uv_dispatch=debug,uv_resolver=warn"}
DETAIL_LINE = re.compile(r"^(?:DEBUG|WARN) .*\n", re.MULTILINE)


def failure_in(log: str, doing: str) -> Unbuildable | Incomplete:
    """Blame the versions only for what is known to be theirs; any other failure is ours."""
    log = DETAIL_LINE.sub("", log)
    if OUR_FAULT.search(log) or not (BUILD_ERROR in log or NO_SOLUTION in log or rejected_in(log)):
        return Incomplete(f"{doing} failed: {reason(log)}", log=log)
    return (BuildFailed if BUILD_ERROR in log else Unbuildable)(reason(log), log=log)


def reason(log: str) -> str:
    """uv's error and all its causes, on one line. Of a failed build, the build's own words."""
    parts = [" ".join(part.split()) for part in REASON.findall(log)]
    printed = re.split(r"^ +\[std(?:out|err)\]$", log.partition("\nhint: ")[0], flags=re.MULTILINE)[1:]
    if parts and printed:
        parts[1:] = [last_error("".join(printed))]
    return ": ".join(parts) or log.strip().rpartition("\n")[2]


def rejected_in(log: str) -> list[tuple[str, str]]:
    """The name and version of each release whose metadata uv would not read."""
    return [(found[1] or found[3], found[2] or found[4]) for found in INVALID_METADATA.finditer(log)]


def skipping(allowed: Iterable[str]) -> str:
    """Matches the line in which uv skips a release for its metadata, but for an allowed `name==version`."""
    exceptions = "".join(f"(?!{re.escape(release)}`)" for release in allowed)
    return f"WARN `{exceptions}[^`=]+==[^`]+` has invalid metadata"


def explanation(log: str) -> str:
    """Why there is no solution, without the heading."""
    return " ".join(REASON.findall(log)[1:])


def may_be_a_conflict(log: str) -> bool:
    return NO_SOLUTION in log and not INCONCLUSIVE.search(log)


def last_error(output: str) -> str:
    """Of a build's output, the last line that tells of an error, or else the last of all."""
    return str((ERROR_LINE.findall(output) or [output.strip().rpartition("\n")[2]])[-1].strip())


def build_tools(log: str) -> dict[str, str]:
    lines = "".join(re.findall(r"^DEBUG Installing (`.*`) in `", log, re.MULTILINE))
    return {canonicalize_name(name): version for name, version in re.findall(r"`([\w.-]+)==([^`]+)`", lines)}
