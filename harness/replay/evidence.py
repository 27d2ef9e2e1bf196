"""Make errors and logs fit to publish: bounded, plain, and silent about this machine."""

import re
from collections.abc import Iterable
from pathlib import Path

from harness.environments.base import Environment
from harness.replay.runner import INSIDE
from harness.results.schema import Error, Outcome
from harness.store import Store

MAX_MESSAGE = 2_000
MAX_LOG = 8_000
ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")
ADDRESS = re.compile(r"\b(?:https?|file)://[^\s)`'\"]+")
# One with a password in it, or of a package index.
PRIVATE_ADDRESS = r"\bhttps?://[^/\s]*(?:@|/(?:project|simple|packages)/)[^\s)`'\"]*"


def publishable(outcome: Outcome, store: Store, environments: Iterable[Environment] = ()) -> Outcome:
    root = re.escape(str(store.root))
    places = [
        (PRIVATE_ADDRESS, "<address>"),
        (rf"{root}/scratch/\w+/(work|home)", r"<\1>"),
        (rf"{root}/environments/\w+", "<environment>"),
        (rf"{root}/programs/python-[\w.-]+", "<python>"),
        (root, "<store>"),
        (re.escape(str(INSIDE)), "<compatrix>"),
        *((rf"(?<![\w.>]){re.escape(str(p))}(?![\w.-])", "<environment>") for p in _private(environments)),
        *([(rf"(?<![\w.>]){re.escape(str(Path.home()))}(?![\w.-])", "~")] if Path.home().name else []),
    ]

    def clean(text: str, limit: int) -> str:
        text = ESCAPES.sub("", re.sub(r"\r\n?", "\n", text))
        for pattern, name in places:
            text = re.sub(pattern, name, text)
        return _bounded(text, limit)

    error = outcome.error and Error(
        type=outcome.error.type, message=clean(outcome.error.message, MAX_MESSAGE)
    )
    return outcome.model_copy(update={"error": error, "log": clean(outcome.log, MAX_LOG)})


def without_addresses(text: str) -> str:
    """For the output of builds, whose addresses name the user's index and may hold its password."""
    return ADDRESS.sub("<address>", text)


def _private(environments: Iterable[Environment]) -> list[Path]:
    folders = {folder for environment in environments for folder in environment.folders}
    return sorted(folder for folder in folders if not folder.is_relative_to("/usr"))


def _bounded(text: str, limit: int) -> str:
    """The end of an error says the most."""
    if len(text) <= limit:
        return text
    return f"{text[: limit // 4]}\n[...]\n{text[-limit * 3 // 4 :]}"
