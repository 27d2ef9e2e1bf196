"""uv's index settings, from the places where `uv pip` looks and in its order."""

import os
import re
import tomllib
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, cast, get_args
from urllib.parse import quote

from platformdirs import site_config_dir, user_config_path
from pydantic import BaseModel, ValidationError

from harness.errors import InputError
from harness.index.layer import TRUE, Address, Layer, Strategy
from harness.text_file import read_text


class Table(BaseModel, alias_generator=lambda name: name.replace("_", "-"), defer_build=True):
    """A table of uv's TOML. Keys that are not about indexes are ignored."""


class Entry(Table):
    """One `[[index]]`."""

    url: str
    name: str | None = None
    default: bool = False
    explicit: bool = False
    format: str = "simple"
    ignore_error_codes: tuple[int, ...] = ()

    def address(self, origin: str) -> Address:
        prefix = f"UV_INDEX_{re.sub(r'[^0-9A-Z]', '_', (self.name or '').upper())}"
        login = [os.environ.get(f"{prefix}_{part}", "") for part in ("USERNAME", "PASSWORD")]
        url = self.url
        if self.name and any(login):
            quoted = ":".join(quote(os.fsencode(part), safe="") for part in login)
            url = re.sub(r"//(?:[^/]*@)?", f"//{quoted}@", url, count=1)
        return Address(url, origin, self.ignore_error_codes)


class Options(Table):
    """The top of a file, or its `[pip]`."""

    index: list[Entry] = []
    index_url: str | None = None
    extra_index_url: list[str] = []
    index_strategy: Strategy | None = None
    no_index: bool | None = None


class Workspace(Table):
    """The patterns that name a workspace's members."""

    members: list[str] = []
    exclude: list[str] = []

    def holds(self, project: Path, root: Path) -> bool:
        def named_by(patterns: list[str]) -> bool:
            return any(fnmatch(str(project), os.path.normpath(root / pattern)) for pattern in patterns)

        return named_by(self.members) and not named_by(self.exclude)


class Config(Options):
    """A `uv.toml`, or the `[tool.uv]` of a project."""

    pip: Options | None = None
    workspace: Workspace | None = None


def uv_layers() -> tuple[Layer, Layer]:
    """Its variables, and its files."""
    configs = [(_config(path), str(path)) for path in _files()]
    tables = [(config.pip, origin) for config, origin in configs if config.pip] + configs
    declared = [(entry, origin) for table, origin in tables for entry in table.index]
    from_files = [
        *declared,
        *((Entry(url=table.index_url, default=True), origin) for table, origin in tables if table.index_url),
        *((Entry(url=url), origin) for table, origin in tables for url in table.extra_index_url),
    ]
    from_variables = list(_variables([entry for entry, _ in declared]))
    strategy = _strategy([table for table, _ in tables])
    default, extras = _addresses(from_variables)
    # The extras in uv's variables come before those in its files, and do not replace them.
    extras = extras and _addresses(from_variables + from_files)[1]
    no_index = next((table.no_index for table, _ in tables if table.no_index is not None), False)
    return (
        Layer(default, extras, strategy, os.environ.get("SSL_CERT_FILE")),
        Layer(*_addresses(from_files), strategy, no_index=no_index),
    )


def _addresses(entries: Sequence[tuple[Entry, str]]) -> tuple[Address | None, tuple[Address, ...]]:
    """The default index and the extra ones. Of several with one name, the first counts."""
    distinct: dict[str | int, tuple[Entry, Address]] = {}
    for position, (entry, origin) in enumerate(entries):
        distinct.setdefault(entry.name or position, (entry, entry.address(origin)))
    simple = [(entry, address) for entry, address in distinct.values() if entry.format == "simple"]
    return (
        next((address for entry, address in simple if entry.default), None),
        tuple(address for entry, address in simple if not (entry.default or entry.explicit)),
    )


def _variables(declared: Sequence[Entry]) -> Iterator[tuple[Entry, str]]:
    defaults = ("UV_DEFAULT_INDEX", "UV_INDEX_URL")
    for variable in (*defaults, "UV_INDEX", "UV_EXTRA_INDEX_URL"):
        for word in os.environ.get(variable, "").split():
            named = re.fullmatch(r"([\w.-]+)=(.*)", word)
            written = Entry(name=named[1], url=named[2]) if named else Entry(url=word)
            entry = next((entry for entry in declared if entry.name == word), written)
            yield entry.model_copy(update={"default": variable in defaults, "explicit": False}), variable


def _strategy(tables: Sequence[Options]) -> Strategy:
    given = (os.environ.get("UV_INDEX_STRATEGY"), *(table.index_strategy for table in tables))
    strategy = next(filter(None, given), "first-index")
    if strategy not in get_args(Strategy):
        raise InputError(f"UV_INDEX_STRATEGY: not one of {', '.join(get_args(Strategy))}")
    return cast(Strategy, strategy)


def _files() -> list[Path]:
    """Strongest first."""
    if named := os.environ.get("UV_CONFIG_FILE"):
        return [Path(named)]
    if os.environ.get("UV_NO_CONFIG", "").lower() in TRUE:
        return []
    system = [*site_config_dir("uv", multipath=True).split(os.pathsep), "/etc/uv"]
    if os.environ.get("UV_NO_SYSTEM_CONFIG", "").lower() in TRUE:
        system = []
    places = (_project_files(), [user_config_path("uv") / "uv.toml"], (Path(f, "uv.toml") for f in system))
    # Of each kind, only the first that exists is read.
    return [found for paths in places if (found := next(filter(os.path.isfile, paths), None))]


def _project_files() -> Iterator[Path]:
    start = _workspace_root(Path.cwd()) or Path.cwd()
    for folder in (start, *start.parents):
        yield folder / "uv.toml"
        if os.path.isfile(folder / "pyproject.toml") and _table(folder / "pyproject.toml") is not None:
            yield folder / "pyproject.toml"


def _workspace_root(folder: Path) -> Path | None:
    """The members of a workspace take their settings from its root."""
    projects = [each for each in (folder, *folder.parents) if os.path.isfile(each / "pyproject.toml")]
    if len(projects) < 2:
        return None
    member, root = projects[:2]
    workspace = _config(root / "pyproject.toml").workspace
    return root if workspace and workspace.holds(member, root) else None


def _table(path: Path) -> Any:
    try:
        document = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None
    if path.name != "pyproject.toml":
        return document
    return tool.get("uv") if isinstance(tool := document.get("tool"), dict) else None


def _config(path: Path) -> Config:
    try:
        return Config.model_validate(_table(path) or {})
    except ValidationError as error:
        # The error's own text quotes the value, which may hold a password.
        first = error.errors()[0]
        raise InputError(f"{path}: {'.'.join(map(str, first['loc']))}: {first['msg']}") from None
