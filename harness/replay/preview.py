"""What a run would do: its cells, their environments, and the bytes still to download."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from harness.environments.lock import Lock
from harness.environments.stored import StoredEnvironments
from harness.errors import CompatrixError
from harness.model.cell import Cell, Spec
from harness.scrub import without_addresses


@dataclass(frozen=True)
class Preview:
    """What `--dry-run` shows of the environments that a run needs."""

    # A spec that does not resolve has the reason in place of a lock.
    locks: dict[Spec, Lock | str]
    environments: int
    download_bytes: int


def preview(cells: Sequence[Cell], environments: StoredEnvironments, jobs: int) -> Preview:
    def lock(spec: Spec) -> Lock | str:
        try:
            return environments.preview(spec)
        except CompatrixError as error:
            return without_addresses(str(error))

    specs = list(dict.fromkeys(spec for cell in cells for spec in cell.specs))
    with ThreadPoolExecutor(jobs) as pool:
        locks = dict(zip(specs, pool.map(lock, specs), strict=True))
    resolved = [lock for lock in locks.values() if isinstance(lock, Lock)]
    files = {key: size for lock in resolved for key, size in environments.downloads(lock).items()}
    distinct = {(lock.python, *lock.versions.items()) for lock in resolved}
    return Preview(locks, len(distinct), sum(files.values()))
