"""Time Compatrix, nox and tox in turn on the same cells, and check that their outcomes agree."""

import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks.contenders import Compatrix, Outcomes, Peer, cells_of
from benchmarks.timing import JOBS, scratch, seconds
from benchmarks.workloads import WORKLOADS
from harness.store.folder import Store


def compare(name: str, folder: Path) -> None:
    WORKLOADS[name](folder / "project")
    cells = cells_of(folder / "project")
    local, docker = (Compatrix(folder / "project", folder / "store", kind) for kind in ("local", "docker"))
    peers = {tool: Peer(tool, folder / tool, cells, Store.default()) for tool in ("nox", "tox", "tuned")}
    agreed: Outcomes = {}

    def timed(label: str, run: Callable[[], Outcomes], **how: object) -> None:
        def checked() -> None:
            outcomes = run()
            assert agreed in ({}, outcomes), f"{label} disagrees on {agreed.items() ^ outcomes.items()}"
            agreed.update(outcomes)

        print(f"  {label:<34}{seconds(checked, **how):7.1f} s", flush=True)

    environments = len({cell.spec for cell in cells})
    print(f"{name}: {len(cells)} cells in {environments} environments, {JOBS} at a time")
    timed("cold, Compatrix", local.run, repeats=1)
    timed("fresh environments, Compatrix", local.run, before=local.forget_environments)
    for tool, peer in peers.items():
        timed(f"cold, {tool}", peer.run, before=peer.forget_downloads, repeats=1)
        timed(f"fresh environments, {tool}", peer.run, before=peer.forget_environments)
    timed("bare scripts", peers["tuned"].run_bare)
    timed("--rerun, Compatrix", lambda: local.run("--rerun"))
    timed("--rerun, Compatrix on Docker", lambda: docker.run("--rerun"))


if __name__ == "__main__":
    for workload in sys.argv[1:] or WORKLOADS:
        with scratch() as folder:
            compare(workload, folder)
