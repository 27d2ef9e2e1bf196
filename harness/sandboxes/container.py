"""The Docker sandbox: one throwaway container a command, on the one base image."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

from docker.models.containers import Container
from docker.types import DeviceRequest, LogConfig, Mount
from requests import RequestException

from harness.errors import Incomplete, Unavailable
from harness.hashing import digest
from harness.sandboxes.base import HOSTNAME, Command, Finished
from harness.sandboxes.image import ENGINE_ERRORS, connect, ensure_image, unavailable_if_failing
from harness.sandboxes.lifeline import if_we_die
from harness.sandboxes.orphans import OWNER, remove_orphans
from harness.store.folder import Store

# Above the supervisor's own limits, so that it can say what happened before the kernel kills.
MEMORY_MARGIN = 1_000_000_000
MAX_THREADS = 20_000
# Each generation of the engine has its own words for it.
NO_GPU = re.compile(r"could not select device driver|\bCDI\b|nvidia-container")
NEEDS_TOOLKIT = "Docker passes a GPU on only with the NVIDIA Container Toolkit; --sandbox local needs none"


class DockerSandbox:
    """Runs each command in a container of its own, which is removed afterwards."""

    name = "docker"
    isolation = "container"

    def __init__(self, store: Store) -> None:
        self._running: set[Container] = set()
        self._stopped = False
        with ExitStack() as stack:
            self._client = stack.enter_context(closing(connect()))
            self._image = ensure_image(self._client)
            self.fingerprint = digest(self.isolation, self._image)
            with unavailable_if_failing("the Docker engine failed"):
                remove_orphans(self._client, store.root)
            self._owner = stack.enter_context(store.scratch())
            stack.enter_context(if_we_die(sys.executable, "-m", remove_orphans.__module__, str(store.root)))
            engine = digest(self.fingerprint, os.environ.get("DOCKER_HOST"), os.getuid())
            store.build_once(
                "engines", engine, lambda folder: self._check(Command(["touch", "seen"], folder, 60))
            )
            self._resources = stack.pop_all()

    def run(self, command: Command) -> Finished:
        try:
            with self._container(command) as container:
                try:
                    status = container.wait(timeout=command.timeout)["StatusCode"]
                except RequestException:
                    # A timeout and a lost engine look alike; only a live engine answers the next call.
                    status = None
                output = container.logs(tail=2000).decode(errors="replace")
        except ENGINE_ERRORS as error:
            if command.gpu and NO_GPU.search(str(error)):
                raise Unavailable(NEEDS_TOOLKIT, log=str(error)) from None
            raise Incomplete("the Docker engine failed", log=str(error)) from None
        self._refuse_if_stopped()
        return Finished(status, output)

    def stop(self) -> None:
        self._stopped = True
        for container in list(self._running):
            with suppress(*ENGINE_ERRORS):
                container.kill()

    def close(self) -> None:
        self.stop()
        self._resources.close()

    def _check(self, command: Command) -> None:
        """A remote or rootless engine starts containers well enough, but not on our files."""
        with suppress(Incomplete):
            self.run(command)
        if not (command.folder / "seen").exists():
            raise Unavailable("Docker's containers cannot write to the store")

    @contextmanager
    def _container(self, command: Command) -> Iterator[Container]:
        self._refuse_if_stopped()
        container = self._client.containers.create(
            self._image,
            entrypoint=[str(part) for part in command.argv],
            working_dir=str(command.folder),
            environment=command.environment(),
            mounts=[Mount(str(to), str(path), "bind", read_only=not rw) for path, to, rw in command.mounts()],
            # The host's network reaches whichever mirror or proxy the host's own pip does.
            network_mode="host" if command.network else "none",
            hostname=HOSTNAME,
            user=f"{os.getuid()}:{os.getgid()}",
            read_only=True,
            tmpfs={"/tmp": "exec,mode=1777"},
            shm_size=command.memory,
            mem_limit=command.memory and command.memory + MEMORY_MARGIN,
            pids_limit=MAX_THREADS,
            cap_drop=["ALL"],
            security_opt=["no-new-privileges"],
            init=True,
            device_requests=[DeviceRequest(device_ids=[command.gpu.uuid], capabilities=[["gpu"]])]
            if command.gpu
            else [],
            log_config=LogConfig(type="json-file", config={"max-size": "10m", "max-file": "2"}),
            labels={OWNER: str(self._owner)},
            # The client's proxy settings would otherwise reach the script as variables.
            use_config_proxy=False,
        )
        self._running.add(container)
        try:
            container.start()
            self._refuse_if_stopped()
            yield container
        finally:
            self._running.discard(container)
            # If the engine has gone, the next run removes it.
            with suppress(*ENGINE_ERRORS):
                container.remove(force=True)

    def _refuse_if_stopped(self) -> None:
        if self._stopped:
            raise Incomplete("interrupted")
