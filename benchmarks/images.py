"""One base image with mounted environments, against one image an environment: time until ready, and disk.

Both start with the wheels downloaded, and are ready once an empty script has run in every environment.
"""

import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

from docker import DockerClient
from uv import find_uv_bin

from benchmarks.contenders import Compatrix, cells_of, install_arguments
from benchmarks.timing import JOBS, Task, medians, scratch
from benchmarks.workloads import WORKLOADS
from harness import conda
from harness.index.settings import IndexSettings
from harness.model.cell import Spec
from harness.sandboxes.image import connect, ensure_image
from harness.store.folder import Store

LABEL = "compatrix-benchmark"
ROOT = "/var/tmp/environment"


def install_command(spec: Spec, root: str | Path) -> list[str]:
    python = conda.interpreter(Store.default(), spec.pythons[0]).executable
    create = [find_uv_bin(), "venv", "--quiet", "--clear", f"--python={python}", str(root)]
    install = [find_uv_bin(), "pip", "install", "--quiet", f"--python={root}", *install_arguments(spec)]
    return ["sh", "-c", f"{shlex.join(create)} && {shlex.join(install)}"]


def build_image(client: DockerClient, spec: Spec, cache: Path) -> int:
    """What a Dockerfile's RUN does with uv's cache mounted. Returns the bytes that it adds to the base."""
    settings = IndexSettings.from_user()
    variables, files = settings.uv_access()
    variables |= {"UV_INDEX": " ".join(settings.extra_urls)} if settings.extra_urls else {}
    python = conda.interpreter(Store.default(), spec.pythons[0]).prefix
    shown = [f"{path}:{path}:ro" for path in (python, find_uv_bin(), *files)]
    base = client.images.get(ensure_image(client))
    container = client.containers.run(
        base,
        install_command(spec, ROOT),
        environment=variables | {"UV_CACHE_DIR": str(cache), "UV_LINK_MODE": "copy"},
        volumes=[*shown, f"{cache}:{cache}"],
        user=os.getuid(),
        network_mode="host",
        labels=[LABEL],
        detach=True,
    )
    assert container.wait()["StatusCode"] == 0, container.logs()
    image = container.commit()
    client.containers.run(image, [f"{ROOT}/bin/python", "-c", ""], volumes=shown, network_mode="none")
    return image.attrs["Size"] - base.attrs["Size"]


def compare(name: str, folder: Path, client: DockerClient) -> None:
    WORKLOADS[name](folder / "project")
    for script in folder.glob("project/cases/*/repro.py"):
        script.write_text("")
    specs = list(dict.fromkeys(cell.spec for cell in cells_of(folder / "project") if cell.variant == "repro"))
    ours = Compatrix(folder / "project", folder / "store", "docker")
    start = partial(ours.run, "--variant=repro")
    start()
    (ready,) = medians([Task(start, ours.forget_environments)])
    usage = subprocess.check_output(["du", "-sc", "-B1", "packages", "environments"], cwd=ours.store)
    print(f"{name}: {len(specs)} environments")
    print(f"  Compatrix     {ready:7.1f} s{int(usage.split()[-2]) / 1e6:8.0f} MB", flush=True)

    for spec in specs:
        downloading = os.environ | {"UV_CACHE_DIR": str(folder / "uv")}
        subprocess.run(install_command(spec, folder / "venv"), env=downloading, check=True)
    sizes: list[int] = []
    with ThreadPoolExecutor(JOBS) as pool:
        build = partial(build_image, client, cache=folder / "uv")
        ready = Task(lambda: sizes.extend(pool.map(build, specs))).seconds()
    print(f"  an image each {ready:7.1f} s{sum(sizes) / 1e6:8.0f} MB", flush=True)


if __name__ == "__main__":
    for workload in sys.argv[1:] or WORKLOADS:
        with scratch() as folder, closing(connect()) as client:
            try:
                compare(workload, folder, client)
            finally:
                # The images inherit the label from their containers.
                client.containers.prune({"label": LABEL})
                client.images.prune({"label": LABEL})
