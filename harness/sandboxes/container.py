"""The Docker sandbox: one throwaway container a command, on the one base image."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from docker.models.containers import Container
from docker.types import DeviceRequest, LogConfig, Mount
from requests import RequestException

from harness.errors import Incomplete, Unavailable
from harness.sandboxes.base import HOSTNAME, Command, Finished
from harness.sandboxes.image import ENGINE_ERRORS, connect, ensure_image
from harness.store import Store, digest


class DockerSandbox:
    name = "docker"
    isolation = "container"

    def __init__(self, store: Store) -> None:
        self._client = connect()
        self._running: set[Container] = set()
        self._stopped = False
        try:
            self._image = ensure_image(self._client)
            self.fingerprint = digest(self.isolation, self._image)
            engine = digest(self.fingerprint, os.environ.get("DOCKER_HOST"), os.getuid())
            store.build_once(
                "engines", engine, lambda folder: self._check(Command(["touch", "seen"], folder, 60))
            )
        except Unavailable:
            self._client.close()
            raise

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
            if "could not select device driver" in str(error):
                raise Unavailable(
                    "Docker cannot pass a GPU on without the NVIDIA Container Toolkit"
                ) from None
            raise Incomplete("the Docker engine failed", log=str(error)) from None
        self._refuse_if_stopped()
        return Finished(status, output)

    def stop(self) -> None:
        self._stopped = True
        for container in list(self._running):
            with suppress(*ENGINE_ERRORS):
                container.kill()
        self._client.close()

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
            mounts=[Mount(str(path), str(path), "bind", read_only=not rw) for path, rw in command.mounts()],
            # The host's network reaches whichever mirror or proxy the host's own pip does.
            network_mode="host" if command.network else "none",
            hostname=HOSTNAME,
            user=f"{os.getuid()}:{os.getgid()}",
            read_only=True,
            tmpfs={"/tmp": "exec,mode=1777"},
            shm_size="2g",
            cap_drop=["ALL"],
            security_opt=["no-new-privileges"],
            init=True,
            device_requests=[DeviceRequest(count=1, capabilities=[["gpu"]])] if command.gpu else [],
            log_config=LogConfig(type="json-file"),
            labels=["compatrix"],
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
            container.remove(force=True)

    def _refuse_if_stopped(self) -> None:
        if self._stopped:
            raise Incomplete("interrupted")
