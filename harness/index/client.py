"""Release lists from the index, kept for a few minutes, and for longer when the index is down."""

import platform
import time
from dataclasses import dataclass, field

from pydantic import BaseModel

from harness.errors import Incomplete
from harness.index.release import Release
from harness.index.settings import IndexSettings
from harness.pythons import PYTHONS
from harness.store import Store, digest

FRESH_SECONDS = 600


class Listing(BaseModel):
    fetched: float
    releases: list[Release]


@dataclass
class Index:
    store: Store
    settings: IndexSettings
    _seen: dict[str, list[Release]] = field(default_factory=dict)

    @property
    def identity(self) -> str:
        urls = (self.settings.url, self.settings.extra_urls)
        return digest(urls, PYTHONS, platform.machine(), platform.libc_ver())

    def releases(self, package: str) -> list[Release]:
        if package not in self._seen:
            self._seen[package] = self._load(package)
        return self._seen[package]

    def _load(self, package: str) -> list[Release]:
        key = f"{package}-{self.identity}"
        kept = self.store.recall("index", key, Listing)
        if kept and kept.releases and time.time() - kept.fetched < FRESH_SECONDS:
            return kept.releases
        from harness.index.simple_api import fetch_releases  # Slow to import, and a warm run needs none.

        try:
            releases = fetch_releases(self.settings, package)
        except Incomplete:
            if kept:
                return kept.releases
            raise
        self.store.remember("index", key, Listing(fetched=time.time(), releases=releases))
        return releases
