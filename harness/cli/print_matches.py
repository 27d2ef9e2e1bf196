"""What `diagnose` prints."""

import json

from harness.diagnosis.diagnose import Match
from harness.results import wording


def matches(found: list[Match], as_json: bool) -> None:
    if as_json:
        print(json.dumps({"matches": [match.model_dump(mode="json") for match in found]}))
    elif found:
        print("\n\n".join(map(_describe, found)))
    else:
        print("No known case matches. With a script that shows the error, try `compatrix bisect` or `blame`.")


def _describe(match: Match) -> str:
    lines = [f"{match.confidence.capitalize()}: {match.title} ({match.case})", f"  Cause: {match.cause}"]
    lines.append(f"  Versions: {match.versions}.")
    for fix in match.fixes:
        where = wording.versions(fix.pins | {"python": fix.python})
        lines += [f"  Fix: {fix.summary}", f"       {fix.variant}.py passed on {where}."]
    return "\n".join(lines)
