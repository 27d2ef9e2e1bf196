"""Remove the containers of runs that died. Run as a program by a dying run, and called by the next."""

import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import docker

from harness.sandboxes.image import ENGINE_ERRORS, connect
from harness.store.locks import is_locked

# Its value is a scratch folder that the container's run keeps locked.
OWNER = "compatrix"


def remove_orphans(client: docker.DockerClient, store: Path) -> None:
    """Only those of this store: another's folders may be out of our sight."""
    for container in client.api.containers(all=True, filters={"label": OWNER}):
        owner = Path(container["Labels"][OWNER])
        if owner.is_relative_to(store) and not is_locked(owner):
            with suppress(*ENGINE_ERRORS):
                client.api.remove_container(container["Id"], force=True)


if __name__ == "__main__":
    with closing(connect()) as engine:
        # The engine may still be creating a container that was asked for just before the end.
        for pause in (0, 1, 4):
            time.sleep(pause)
            remove_orphans(engine, Path(sys.argv[1]))
