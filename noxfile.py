"""Thin sessions over the `compatrix` command."""

import subprocess
from pathlib import Path

import nox

nox.options.sessions = ["lint", "tests"]
nox.options.default_venv_backend = "uv|virtualenv"
nox.options.reuse_venv = "yes"


def install(session: nox.Session, target: str = ".") -> None:
    """Install the project, unless the session's environment already has it as now declared."""
    stamp = Path(session.virtualenv.location, "pyproject.installed")
    declared = Path("pyproject.toml").read_bytes()
    if not stamp.exists() or stamp.read_bytes() != declared:
        session.install("-e", target)
        stamp.write_bytes(declared)


def compatrix(session: nox.Session, command: str) -> None:
    install(session)
    # session.run would flatten every exit status to 1, and kill the command on Ctrl-C before it saves.
    with subprocess.Popen([Path(session.bin, "compatrix"), command, *session.posargs]) as process:
        try:
            process.wait()
        except KeyboardInterrupt:
            process.wait()
    if process.returncode:
        raise SystemExit(process.returncode)


@nox.session
def matrix(session: nox.Session) -> None:
    """Replay the catalog and update reports/. Arguments after -- go to `compatrix run`."""
    compatrix(session, "run")


@nox.session
def report(session: nox.Session) -> None:
    """Write the table and the site again from reports/results.json."""
    compatrix(session, "report")


@nox.session
def image(session: nox.Session) -> None:
    """Make the Docker base image."""
    compatrix(session, "image")


@nox.session
def tests(session: nox.Session) -> None:
    """Run the test suite."""
    install(session, ".[test]")
    session.run("pytest", "--numprocesses=auto", "--maxprocesses=4", *session.posargs)


@nox.session
def bench(session: nox.Session) -> None:
    """Time the site on a large made-up catalog."""
    install(session, ".[test]")
    session.run("python", "-m", "benchmarks.large_site")


@nox.session
def lint(session: nox.Session) -> None:
    """Run ruff on all code and strict mypy on the source."""
    install(session, ".[lint]")
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    session.run("mypy")
