"""Make errors and logs fit to publish: bounded, plain, and silent about this machine and its user."""

import os
import pwd
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from harness.environments.base import Environment
from harness.model.result import Outcome
from harness.model.symptom import Error
from harness.replay.runner import INSIDE
from harness.sandboxes.base import SHARE_THE_HOST
from harness.scrub import REST, without_escapes, without_passwords

MAX_MESSAGE = 2_000
MAX_LOG = 8_000
INDEX_ADDRESS = rf"\bhttps?://[^/\s]*/(?:project|simple|packages)/{REST}"
SECRET_NAME = re.compile(
    r"TOKEN|SECRET|PASSW|CREDENTIAL|(?:^|_)(?:\w*KEY|PASS|AUTH|PAT)(?:_|$)", re.IGNORECASE
)
# Shorter values, such as `1` or `true`, would blot out ordinary words.
SHORTEST_SECRET = 6


@dataclass(frozen=True)
class Censor:
    """Replaces what is private in an outcome, before it is stored or shown."""

    store: Path
    # The index's passwords and hosts, which a source build can see.
    secrets: tuple[str, ...] = ()

    def publishable(
        self,
        outcome: Outcome,
        environments: Sequence[Environment],
        variables: Mapping[str, str],
        arguments: Sequence[str] = (),
    ) -> Outcome:
        secrets = {*self.secrets, *_secret_values(os.environ, ()), *_secret_values(variables, arguments)}
        places = list(self._places(outcome, environments, secrets))

        def clean(text: str, limit: int) -> str:
            text = without_passwords(without_escapes(re.sub(r"\r\n?", "\n", text)))
            for pattern, name in places:
                text = re.sub(pattern, name, text)
            return _bounded(text, limit)

        error = outcome.error and Error(
            type=clean(outcome.error.type, MAX_MESSAGE), message=clean(outcome.error.message, MAX_MESSAGE)
        )
        tests = outcome.tests and outcome.tests.model_copy(
            update={"failed": tuple(clean(name, MAX_MESSAGE) for name in outcome.tests.failed)}
        )
        return outcome.model_copy(update={"error": error, "tests": tests, "log": clean(outcome.log, MAX_LOG)})

    def _places(
        self, outcome: Outcome, environments: Sequence[Environment], secrets: Iterable[str]
    ) -> Iterator[tuple[str, str]]:
        """Patterns and what replaces them, in order."""
        root = re.escape(str(self.store))
        yield INDEX_ADDRESS, "<address>"
        yield rf"{root}/scratch/\w+/(work|home)", r"<\1>"
        yield rf"{root}/environments/\w+", "<environment>"
        yield rf"{root}/programs/python-[\w.-]+", "<python>"
        yield root, "<store>"
        yield re.escape(str(INSIDE)), "<compatrix>"
        folders = {folder for environment in environments for folder in environment.folders}
        yield from ((_path(f), "<environment>") for f in sorted(folders) if not f.is_relative_to("/usr"))
        for secret in sorted(secrets, key=len, reverse=True):
            yield _word(secret) if len(secret) < SHORTEST_SECRET else re.escape(secret), "<secret>"
        homes, names = {Path.home()}, set()
        with suppress(KeyError):
            account = pwd.getpwuid(os.getuid())
            homes.add(Path(account.pw_dir))
            names = {account.pw_name} - {"root", *(name for e in environments for name in e.packages)}
        yield from ((_path(home), "~") for home in homes if home.name)
        # A script with a file system of its own cannot look the name up, so there it is only ever in a path.
        sees_the_host = outcome.isolation in SHARE_THE_HOST
        for name in names:
            yield _word(name) if sees_the_host else rf"(?<=/){re.escape(name)}(?=/)", "<user>"


def _secret_values(variables: Mapping[str, str], arguments: Sequence[str]) -> Iterator[str]:
    """A library may print an address's password apart from the address."""
    values = [value for name, value in variables.items() if SECRET_NAME.search(name)]
    for text in (*variables.values(), *arguments):
        passwords = re.findall(r"://[^/:\s]*:([^\n]+?)@[^@\s]*(?!\S)", text)
        values += [*passwords, *map(unquote, passwords)]
    return (value for value in values if len(value) >= SHORTEST_SECRET)


def _path(path: Path) -> str:
    return rf"(?<![\w.>]){re.escape(str(path))}(?![\w.-])"


def _word(text: str) -> str:
    return rf"(?<!\w){re.escape(text)}(?!\w)"


def _bounded(text: str, limit: int) -> str:
    """The end of an error says the most."""
    if len(text) <= limit:
        return text
    return f"{text[: limit // 4]}\n[...]\n{text[-limit * 3 // 4 :]}"
