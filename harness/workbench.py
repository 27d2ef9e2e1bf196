"""What every command that runs cells sets up: the store, the index, a sandbox and the engine."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from harness.catalog.fields import Device
from harness.environments.existing import ExistingEnvironment
from harness.environments.stored import StoredEnvironments
from harness.environments.uv import Uv
from harness.index.client import Index
from harness.index.settings import IndexSettings
from harness.replay.engine import Engine
from harness.replay.hardware import find_gpu
from harness.sandboxes.base import Sandbox
from harness.sandboxes.choose import Choice, choose_for_existing, choose_sandbox
from harness.store import Store


@dataclass(frozen=True)
class Workbench:
    say: Callable[[str], None]
    device: Device = "cpu"
    sandbox: Choice = "auto"
    jobs: int | None = None
    rerun: bool = False
    store: Store = field(default_factory=Store.default)

    @cached_property
    def index(self) -> Index:
        return Index(self.store, IndexSettings.from_user())

    @property
    def workers(self) -> int:
        return self.jobs or len(os.sched_getaffinity(0))

    def stored(self, sandbox: Sandbox) -> StoredEnvironments:
        return StoredEnvironments(self.store, self.index, Uv(self.store, self.index.settings, sandbox))

    @contextmanager
    def engine(self, existing: ExistingEnvironment | None = None) -> Iterator[Engine]:
        sandbox = (choose_for_existing if existing else choose_sandbox)(self.sandbox, self.store, self.say)
        try:
            gpu = find_gpu() if self.device == "cuda" else None
            yield Engine(self.store, sandbox, existing or self.stored(sandbox), self.workers, gpu, self.rerun)
        finally:
            sandbox.stop()
