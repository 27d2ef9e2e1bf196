"""Talk to a package index through the simple repository API."""

import fnmatch
import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

import requests
from packaging import tags
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import parse_wheel_filename
from packaging.version import Version
from pypi_simple import PYPI_SIMPLE_ENDPOINT, DistributionPackage, NoSuchProjectError, PyPISimple
from requests.adapters import HTTPAdapter, Retry

from harness.errors import Incomplete
from harness.index.release import Release, Wheel
from harness.index.settings import IndexSettings
from harness.pythons import PYTHONS, accepted_by

TIMEOUT_SECONDS = 60


def fetch_releases(settings: IndexSettings, package: str) -> list[Release]:
    with _session(settings, package) as session:
        by_version = _files(session, settings, package)
    releases, previous = [], None
    for version in sorted(by_version):
        releases.append(_release(package, version, by_version[version], previous))
        previous = previous if version.is_prerelease else str(version)
    # A mirror may date a file by when it fetched it, but no release came out after its own next patch.
    for position in reversed(range(len(releases) - 1)):
        release, following = releases[position : position + 2]
        same_minor = release.parsed.release[:2] == following.parsed.release[:2]
        if same_minor and following.date and (not release.date or release.date > following.date):
            releases[position] = release.model_copy(update={"date": following.date})
    return releases


def fetch_metadata(settings: IndexSettings, package: str, version: str) -> bytes | None:
    """The METADATA of one of the release's wheels, if it has any."""
    with _session(settings, package) as session:
        files = _files(session, settings, package)[Version(version)]
        wheels = [file for file in files if _wheel_pythons(file)]
        if not wheels:
            return None
        response = session.get(wheels[0].url, timeout=TIMEOUT_SECONDS)
        response.raise_for_status()
    with zipfile.ZipFile(io.BytesIO(response.content)) as archive:
        return archive.read(min(fnmatch.filter(archive.namelist(), "*.dist-info/METADATA"), key=len))


@contextmanager
def _session(settings: IndexSettings, package: str) -> Iterator[requests.Session]:
    retry = Retry(total=3, backoff_factor=0.3, status_forcelist=(429, 500, 502, 503, 504))
    with requests.Session() as session:
        session.verify = settings.certificates or True
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=retry))
        try:
            yield session
        except (requests.RequestException, ValueError) as error:
            # The exception's own text holds the address, which may hold a password.
            response = getattr(error, "response", None)
            cause = type(error).__name__ if response is None else f"HTTP {response.status_code}"
            raise Incomplete(
                f"the package index did not answer for {package} ({cause})",
                hint="Check the network, and the index that pip or uv is configured with.",
            ) from None


def _files(
    session: requests.Session, settings: IndexSettings, package: str
) -> dict[Version, list[DistributionPackage]]:
    by_version = defaultdict(list)
    # As in uv, the first index that knows a package is the only one asked.
    for url in (*settings.extra_urls, settings.url or PYPI_SIMPLE_ENDPOINT):
        with suppress(NoSuchProjectError):
            for file in PyPISimple(url, session=session).get_project_page(package, TIMEOUT_SECONDS).packages:
                if file.package_type in ("wheel", "sdist"):
                    with suppress(ValueError):
                        by_version[Version(file.version or "")].append(file)
            break
    return by_version


def _release(
    package: str, version: Version, files: list[DistributionPackage], follows: str | None
) -> Release:
    wheels = {
        python: Wheel(size=file.size or 0, uploaded=file.upload_time)
        for file in files
        for python in _wheel_pythons(file)
    }
    sources = [file for file in files if file.package_type == "sdist"]
    return Release(
        package=package,
        version=str(version),
        date=min((file.upload_time for file in files if file.upload_time), default=None),
        yanked=all(file.is_yanked for file in files),
        follows=follows,
        wheels=wheels,
        pythons=tuple(wheels) or (_accepted(sources[0].requires_python) if sources else ()),
    )


def _wheel_pythons(file: DistributionPackage) -> list[str]:
    try:
        offered = parse_wheel_filename(file.filename)[3]
    except ValueError:
        return []
    return [python for python in _accepted(file.requires_python) if offered & _tags(python)]


@cache
def _accepted(requires_python: str | None) -> tuple[str, ...]:
    try:
        return accepted_by(SpecifierSet(requires_python or ""))
    except InvalidSpecifier:
        return PYTHONS


@cache
def _tags(python: str) -> frozenset[tags.Tag]:
    version = Version(python).release
    name = f"cp{python.replace('.', '')}"
    abi = f"{name}m" if version < (3, 8) else name
    return frozenset((*tags.cpython_tags(version, [abi]), *tags.compatible_tags(version, name)))
