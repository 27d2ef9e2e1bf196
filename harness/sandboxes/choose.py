"""Pick the strongest sandbox that works here, or the one that was named."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from harness import conda
from harness.errors import CompatrixError, InputError, Unavailable
from harness.sandboxes.base import Sandbox
from harness.sandboxes.landlock import LandlockSandbox
from harness.sandboxes.namespaces import NamespaceSandbox
from harness.sandboxes.process import ProcessSandbox
from harness.store.folder import Store

Choice = Literal["auto", "docker", "local"]


def choose_sandbox(choice: Choice, store: Store, say: Callable[[str], None]) -> Sandbox:
    try:
        if choice == "docker":
            return _docker(store)
        if choice == "local":
            return _namespaces(store, conda.bubblewrap(store))
    except Unavailable as error:
        raise InputError(f"--sandbox {choice}: {error}", hint=error.hint, log=error.log) from None
    try:
        return _docker(store)
    except Unavailable as error:
        return choose_local(store, say, no_docker=error)


def choose_local(
    store: Store, say: Callable[[str], None], no_docker: Unavailable | None = None
) -> ProcessSandbox:
    try:
        sandbox = _namespaces(store, conda.bubblewrap(store))
    except Unavailable as error:
        return _without_namespaces(store, say, [reason for reason in (no_docker, error) if reason])
    if no_docker:
        say(f"Using the local sandbox: {no_docker}. {no_docker.hint}".strip())
    return sandbox


def choose_for_existing(choice: Choice, store: Store, say: Callable[[str], None]) -> Sandbox:
    """An existing interpreter belongs to this system, and the machine may have no network to fetch tools."""
    if choice == "docker":
        raise InputError("--interpreter runs on this system, so it cannot be used with --sandbox docker")
    found = conda.provisioned_bubblewrap(store) or shutil.which("bwrap")
    try:
        if found:
            return _namespaces(store, Path(found))
        raise Unavailable("bubblewrap is not installed")
    except CompatrixError as error:
        if choice == "local":
            return choose_sandbox(choice, store, say)
        return _without_namespaces(store, say, [error])


def _without_namespaces(
    store: Store, say: Callable[[str], None], reasons: list[CompatrixError]
) -> ProcessSandbox:
    sandbox = LandlockSandbox()
    try:
        with store.scratch() as folder:
            sandbox.check(folder)
    except Unavailable as error:
        why = "; ".join(map(str, [*reasons, error]))
        say(f"Using plain processes, with no isolation, so a script can read and change your files: {why}.")
        store.expose()
        return ProcessSandbox()
    why = "; ".join(map(str, reasons))
    say(f"Using Landlock, so a script is kept to its own files but has your network: {why}.")
    return sandbox


def _docker(store: Store) -> Sandbox:
    from harness.sandboxes.container import DockerSandbox  # --interpreter works without the Docker SDK.

    return DockerSandbox(store)


def _namespaces(store: Store, bubblewrap: Path) -> NamespaceSandbox:
    sandbox = NamespaceSandbox(bubblewrap)
    sandbox.check(store.folder("scratch"))
    return sandbox
