"""Where packages come from: uv's configuration, then pip's, then the clients' default."""

import os
from base64 import b64encode
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Self
from urllib.parse import SplitResult, unquote, unquote_to_bytes, urlsplit

from harness.errors import InputError
from harness.index.layer import Layer, Strategy
from harness.index.pip_config import pip_layers
from harness.index.uv_config import uv_layers
from harness.text_file import read_text

PROXY_VARIABLES = ("http_proxy", "https_proxy", "all_proxy")


@dataclass(frozen=True)
class IndexSettings:
    """The user's indexes, and what it takes to reach them."""

    url: str | None = None
    extra_urls: tuple[str, ...] = ()
    strategy: Strategy = "first-index"
    certificates: str | None = None
    # By extra index, the statuses besides 404 that the user says stand for a package that it lacks.
    absent_statuses: Mapping[str, tuple[int, ...]] = field(default_factory=dict)

    @classmethod
    def from_user(cls) -> Self:
        (uv_variables, uv_files), (pip_variables, pip_files) = uv_layers(), pip_layers()
        layers = (uv_variables, pip_variables, uv_files, pip_files)
        default = next((layer.default for layer in layers if layer.default), None)
        if not default and any(layer.no_index for layer in layers):
            hint = "Releases are taken from an index only. Name one in UV_DEFAULT_INDEX."
            raise InputError("pip or uv is set to no-index", hint=hint)
        certificates = next((layer.certificates for layer in layers if layer.certificates), None)
        chosen = next((layer for layer in layers if layer.extras), Layer())
        return cls(
            default.checked() if default else None,
            tuple(extra.checked() for extra in chosen.extras),
            chosen.strategy,
            certificates and os.path.expanduser(certificates),
            {extra.url: extra.absent_statuses for extra in chosen.extras},
        )

    def uv_access(self) -> tuple[dict[str, str], tuple[Path, ...]]:
        """The variables and the files with which a sandboxed uv reaches the default index."""
        files = {"SSL_CERT_FILE": self.certificates, "NETRC": netrc_path()}
        paths = {name: Path(file).resolve() for name, file in files.items() if file and os.path.isfile(file)}
        variables = {n: v for n, v in os.environ.items() if n.lower() in (*PROXY_VARIABLES, "no_proxy")}
        variables |= {"UV_DEFAULT_INDEX": self.url or ""} | {name: str(path) for name, path in paths.items()}
        return {name: value for name, value in variables.items() if value}, tuple(paths.values())

    def secrets(self) -> tuple[str, ...]:
        """What must not be published of the indexes and the proxy: passwords, tokens and hosts."""
        found: set[str | None] = set()
        for address in (*map(urlsplit, (self.url or "", *self.extra_urls)), *_proxies()):
            # With no password, the user name is the token.
            if secret := address.password or address.username:
                found |= {secret, unquote(secret), _basic_login(address)}
            found |= {address.hostname} - {"localhost", "127.0.0.1"}
        if os.path.isfile(netrc_path()):
            words = read_text(netrc_path(), errors="replace").split()
            found |= {value.strip('"') for key, value in pairwise(words) if key == "password"}
        return tuple(filter(None, found))


def netrc_path() -> Path:
    return Path(os.environ.get("NETRC") or Path.home() / ".netrc")


def _basic_login(address: SplitResult) -> str:
    """The address's user and password, as they travel in a request."""
    login = os.fsencode(f"{address.username or ''}:{address.password or ''}")
    return b64encode(unquote_to_bytes(login)).decode()


def _proxies() -> Iterator[SplitResult]:
    for name, value in os.environ.items():
        if name.lower() in PROXY_VARIABLES:
            try:
                yield urlsplit(value if "://" in value else f"//{value}")
            except ValueError:
                raise InputError(f"{name}: not the address of a proxy") from None
