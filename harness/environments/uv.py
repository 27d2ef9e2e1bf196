"""Run uv. Whatever can execute a package's code goes through the sandbox, with a cache of its own."""

import platform
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import tomli_w
from packaging.version import Version

from harness import conda
from harness.environments.lock import Package
from harness.environments.pylock import IMAGE_GLIBC, pylock_of, read_pylock
from harness.environments.undated import Undated, for_want_of_dates, undated_in
from harness.errors import BuildFailed, Incomplete, Unbuildable
from harness.index.settings import IndexSettings
from harness.sandboxes.base import SYSTEM_PATH, Command, Finished, Sandbox
from harness.sandboxes.process import ProcessSandbox
from harness.store.folder import Store

BUILD_SECONDS = 600
DOWNLOAD_SECONDS = 3600
# setuptools 40.8 is the first with the backend that uv builds old projects with.
OLDEST_SETUPTOOLS = datetime(2019, 2, 7, tzinfo=UTC)

OUR_FAULT = re.compile(
    r"Failed to fetch|error sending request|could not be queried|valid authentication"
    r"|No space left on device|Cannot allocate memory|Killed signal|signal: 9"
    r"|(?:gcc|g\+\+|\bcc|c\+\+|gfortran|cargo|rustc|make)'?: (?:No such file|(?:command )?not found)"
    r"|can't find Rust compiler|Unknown compiler"
    r"|Temporary failure in name resolution|Name or service not known"
)
VERSIONS_FAULT = re.compile(r"No solution found|build backend returned an error")
STALE = re.compile(
    r"^ *cause: (?:Hash mismatch|Size mismatch|HTTP status client error \((?:403|404|410))", re.MULTILINE
)
# uv prints the lock, with the index's addresses, unless --quiet hides its warnings too.
PRINTING_TO_FILE = ("/bin/sh", "-c", 'exec "$@" > pylock.toml', "sh")
INSTALL = ("pip", "install", "--requirements=pylock.toml", "--require-hashes", "--preview-features=pylock")

Settings = dict[str, Any]
TORCH_ON_CPU: Settings = {"pip": {"torch-backend": "cpu"}}


class StaleLock(Incomplete):
    """The index no longer has the file that was resolved to, at that address and with that hash."""


def cutoff_of(name: str, as_of: datetime) -> datetime:
    return max(as_of, OLDEST_SETUPTOOLS) if name == "setuptools" else as_of


def cutoff_settings(as_of: datetime | None, exempt: Sequence[str]) -> Settings:
    if as_of is None:
        return {}
    exemptions = {"setuptools": cutoff_of("setuptools", as_of).isoformat()} | dict.fromkeys(exempt, False)
    return {
        "exclude-newer": as_of.isoformat(),
        "exclude-newer-package": exemptions,
        # uv's cache of built wheels ignores the cutoff, but not this.
        "config-settings": {"compatrix-era": as_of.date().isoformat()},
    }


@dataclass(frozen=True)
class Resolution:
    """What uv chose, and what the cutoff kept it from considering."""

    packages: dict[str, Package]
    undated: Undated


@dataclass
class Uv:
    """Resolves against the user's indexes, and installs the very files that it resolved to."""

    store: Store
    index: IndexSettings
    sandbox: Sandbox
    # Take torch and its family from PyTorch's own index of CPU builds.
    torch_cpu_index: bool = False
    host: ProcessSandbox = field(default_factory=ProcessSandbox)

    def resolve(
        self, python: conda.Interpreter, requirements: Sequence[str], settings: Settings
    ) -> Resolution:
        with self.store.scratch() as folder:
            (folder / "requirements.in").write_text("\n".join(requirements))
            arguments = ["pip", "compile", "requirements.in", "--format=pylock.toml"]
            arguments.append(f"--python={python.executable}")
            run = partial(self._sandboxed, arguments, python, folder, settings, wrapper=PRINTING_TO_FILE)
            finished = run()
            # The compiler is large, and only a few source releases need it to tell their dependencies.
            if "build backend" in finished.output:
                finished = run(conda.compiler(self.store))
            _check(finished, "resolving")
            packages = read_pylock((folder / "pylock.toml").read_text(), python.minor)
        return Resolution(packages, undated_in(finished.output))

    def build(
        self, python: conda.Interpreter, name: str, package: Package, settings: Settings, root: Path
    ) -> None:
        """Build a source release, into the virtual environment at `root`."""
        with self.store.scratch() as folder:
            (folder / "pylock.toml").write_text(pylock_of(name, package))
            arguments = [*INSTALL, "--link-mode=copy", f"--python={root}"]
            finished = self._sandboxed(
                arguments, python, folder, settings, conda.compiler(self.store), [root]
            )
        _check_file(finished)
        lacking = re.findall(r"[\w.-]+", finished.output.partition("No solution found")[2])
        if tools := undated_in(finished.output).keys() & lacking:
            raise for_want_of_dates(tools, finished.output)
        _check(finished, f"building {name}=={package.version}")

    def install_wheel(self, name: str, package: Package, root: Path) -> None:
        """Unpacking a wheel runs none of it, so this needs no sandbox. The store keeps the only copy."""
        arguments = [*INSTALL, "--no-build", "--link-mode=hardlink", f"--python={root}"]
        if Version(platform.libc_ver()[1] or "0") >= IMAGE_GLIBC:
            # The same files must load in the base image.
            arguments.append(f"--python-platform={platform.machine()}-manylinux_2_{IMAGE_GLIBC.minor}")
        with self.store.scratch() as folder:
            (folder / "pylock.toml").write_text(pylock_of(name, package))
            logins = {"index": [{"url": url} for url in self.index.extra_urls]}
            argv, variables = self._invocation(arguments, folder, folder / "cache", logins)
            finished = _run(self.host, Command(argv, folder, DOWNLOAD_SECONDS, variables))
        _check_file(finished)
        # This very wheel resolved, so no failure here is about the versions.
        if finished.status != 0:
            raise Incomplete(f"installing failed: {_cause(finished.output)}", log=finished.output)

    def _sandboxed(
        self,
        arguments: list[str],
        python: conda.Interpreter,
        folder: Path,
        settings: Settings,
        compiler: Path | None = None,
        writable: Sequence[Path] = (),
        wrapper: Sequence[str] = (),
    ) -> Finished:
        cache = self.store.folder(f"downloads/builds-{self.sandbox.fingerprint}")
        argv, variables = self._invocation(arguments, folder, cache, settings | self._extra_indexes())
        readable = [Path(argv[0]), python.prefix, *self.index.uv_access()[1]]
        if compiler:
            readable.append(compiler)
            variables |= conda.compiler_variables(compiler) | {"PATH": f"{compiler}/bin:{SYSTEM_PATH}"}
        argv = [*wrapper, *argv]
        command = Command(argv, folder, BUILD_SECONDS, variables, readable, [cache, *writable], network=True)
        return _run(self.sandbox, command)

    def _invocation(
        self, arguments: list[str], folder: Path, cache: Path, settings: Mapping[str, object]
    ) -> tuple[list[str], dict[str, str]]:
        from uv import find_uv_bin  # --interpreter works without it.

        from harness.index.certificates import trusted_certificates

        (folder / "uv.toml").write_text(tomli_w.dumps(settings))
        (folder / "trusted.pem").write_bytes(trusted_certificates(self.index.certificates))
        options = ["--config-file=uv.toml", f"--cache-dir={cache}", "--color=never"]
        variables = {"HOME": str(folder), "LANG": "C.UTF-8", "UV_HTTP_TIMEOUT": "180", "UV_NO_WRAP": "1"}
        variables |= self.index.uv_access()[0] | {"SSL_CERT_FILE": str(folder / "trusted.pem")}
        return [str(Path(find_uv_bin()).resolve()), *arguments, *options], variables

    def _extra_indexes(self) -> Settings:
        if not self.index.extra_urls:
            return {}
        from harness.index.connection import checked_extras  # Slow to import.

        extras = [
            {"url": url, "ignore-error-codes": codes} for url, codes in checked_extras(self.index).items()
        ]
        return {"index": extras, "index-strategy": self.index.strategy}


def _run(sandbox: Sandbox, command: Command) -> Finished:
    """uv has been seen to crash on its way out. Its own failures end in 1 or 2."""
    finished = sandbox.run(command)
    return finished if finished.status in (None, 0, 1, 2) else sandbox.run(command)


def _check_file(finished: Finished) -> None:
    if finished.status and STALE.search(finished.output):
        raise StaleLock(f"installing failed: {_cause(finished.output)}", log=finished.output)


def _check(finished: Finished, doing: str) -> None:
    """Blame the versions only for what is known to be theirs; any other failure is ours."""
    if finished.status is None:
        raise Incomplete(f"{doing} took more than {BUILD_SECONDS} s", log=finished.output)
    if finished.status == 0:
        return
    if VERSIONS_FAULT.search(finished.output) and not OUR_FAULT.search(finished.output):
        kind = BuildFailed if "build backend" in finished.output else Unbuildable
        raise kind(_cause(finished.output), log=finished.output)
    raise Incomplete(f"{doing} failed: {_cause(finished.output)}", log=finished.output)


def _cause(output: str) -> str:
    """uv's error and its first cause, on one line."""
    lines = re.findall(r"^\s*(?:error|cause): (.+)", output, re.MULTILINE)
    return ": ".join(lines[:2]) or output.strip().rpartition("\n")[2]
