"""Several indexes, their refusals, their dates and their files' hashes, with real uv."""

import platform
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from support.index import LoopbackIndex
from support.project import USES_WIDGET, WORKING

from harness.environments.layout import site_of
from harness.environments.stored import StoredEnvironments
from harness.environments.uv import Uv
from harness.errors import Incomplete, InputError, Unbuildable
from harness.index.client import Index
from harness.index.settings import IndexSettings
from harness.model.cell import Spec
from harness.sandboxes.process import ProcessSandbox
from harness.store.budget import Budget
from harness.store.folder import Store

CUTOFF = datetime(2022, 1, 1, tzinfo=UTC)
COMPILED = f"cp39-cp39-manylinux2014_{platform.machine()}"
MERGED = "unsafe-best-match"


@pytest.fixture
def extra():
    with closing(LoopbackIndex()) as extra:
        extra.projects.clear()
        yield extra


@pytest.fixture
def environments(store, index, extra):
    """Each call stands for one run of a command."""

    def start(strategy="first-index", **more):
        settings = replace(IndexSettings(index.url, (extra.url,), strategy), **more)
        own = Store(store)
        return StoredEnvironments(
            own, Budget(own, 10**12), Index(own, settings), Uv(own, settings, ProcessSandbox())
        )

    return start


def describe(environments, *requirements, as_of=CUTOFF):
    return environments.describe(Spec((), requirements, ("3.9",), as_of))


def installed(environments, name, **options):
    """The code of the package, as a script would find it."""
    environment = describe(environments, name, **options)
    with environments.held([environment]), environments.assembled([environment]):
        return (site_of(environment.folders[0]) / name / "__init__.py").read_text().splitlines()[1]


def versions(environments, name):
    return [release.version for release in environments.index.fetch(name)]


def test_pips_extra_index_is_merged_and_uvs_comes_first(project, index, extra):
    extra.status_if_absent = 403
    extra.wheel("widget", "0.5", "2021-01-01", WORKING)
    extra.wheel("part", "1.0", "2021-01-01")
    index.wheel("part", "2.0", "2021-02-01")
    project.variables["PIP_EXTRA_INDEX_URL"] = extra.url
    cell = project.ask("try", "", "--with=widget==1.0", "--with=part").only
    assert cell["packages"] == {"part": "2.0", "setuptools": "40.8.0", "widget": "1.0"}
    project.variables["UV_INDEX"] = extra.url
    assert "widget has no release 1.0" in project.ask("try", "", "--with=widget==1.0").stderr
    cell = project.ask("try", "", "--with=part", "--as-of=2021-12-01").only
    assert cell["packages"] == {"part": "1.0", "setuptools": "40.8.0"}


def test_named_indexes_get_their_logins(project, index, extra):
    index.login, extra.login = "alex:p@ss/word", "kim:other-word"
    extra.wheel("part", "1.0", "2021-01-01")
    index.wheel("widget", "2.0", "2021-12-01", WORKING, requires=["part>=1.0.*"])
    (project.root / "netrc").write_text("machine 127.0.0.1 login outdated password outdated")
    project.variables |= {
        "UV_DEFAULT_INDEX": f"main={project.variables['UV_DEFAULT_INDEX']}",
        "UV_INDEX": f"our-own={extra.url}",
        "NETRC": str(project.root / "netrc"),
    }
    for name, login in ("MAIN", index.login), ("OUR_OWN", extra.login):
        for part, value in zip(("USERNAME", "PASSWORD"), login.split(":"), strict=True):
            project.variables[f"UV_INDEX_{name}_{part}"] = value
    assert project.ask("try", f"import part\n{USES_WIDGET}", "--with=widget==2.0").only["verdict"] == "passed"


@pytest.mark.parametrize("strategy", ["first-index", MERGED])
@pytest.mark.parametrize("status", [401, 403])
@pytest.mark.parametrize("only_that_package", [False, True])
def test_a_refusal_is_not_an_absence(environments, extra, strategy, status, only_that_package):
    extra.wheel("widget", "2.0", "2021-12-01")
    if only_that_package:
        extra.refused["widget"] = status
    else:
        extra.login, extra.status_if_unknown = "some:one", status
    with pytest.raises(Incomplete, match=f"HTTP {status}"):
        versions(environments(strategy), "widget")
    with pytest.raises(Incomplete):
        describe(environments(strategy), "widget>=2")


def test_the_user_can_say_that_a_refusal_is_an_absence(environments, extra):
    extra.status_if_absent = 401
    declared = environments(absent_statuses={extra.url: (401,)})
    assert versions(declared, "widget") == [describe(declared, "widget").packages["widget"]] == ["1.0"]


def test_dates_are_read_from_html_and_a_local_build_takes_its_releases(environments, index, extra):
    index.html = extra.html = True
    extra.wheel("widget", "1.0+cpu", None)
    dates = {r.version: r.date for r in environments(MERGED).index.fetch("widget")}
    assert dates == dict.fromkeys(("1.0", "1.0+cpu"), datetime(2021, 11, 1, 12, tzinfo=UTC))


@pytest.mark.parametrize("requires", [["part"], ["part>=2", "Two.Words"]])
def test_a_failure_for_want_of_dates_is_incomplete(environments, index, extra, requires):
    extra.wheel("part", "2.0", None)
    extra.wheel("two_words", "1.0", None)
    extra.projects["two-words"] = extra.projects.pop("two_words")
    index.wheel("widget", "2.0", "2021-12-01", requires=requires)
    with pytest.raises(Incomplete, match="gives no upload date for part") as raised:
        describe(environments(), "widget==2.0")
    assert "127.0.0.1" not in raised.value.log


@pytest.mark.parametrize("requirements", [["part>=4"], ["part>=3"], ["part", "widget>=9"]])
def test_an_undated_file_that_would_not_help_changes_nothing(environments, index, extra, requirements):
    index.wheel("part", "1.0", "2021-01-01")
    index.wheel("part", "2.0", None)
    index.wheel("part", "3.0", "2023-01-01")
    extra.wheel("part", "3.0", None)
    with pytest.raises(Unbuildable):
        describe(environments(MERGED), *requirements)


def test_an_undated_release_that_was_left_out_is_recorded(environments, index):
    index.wheel("widget", "2.0", None)
    environment = describe(environments(), "widget")
    assert environment.packages["widget"] == "1.0"
    assert [r.text for r in environment.remedies] == ["left out widget 2.0, which the index does not date"]


@pytest.mark.parametrize(
    ("tool", "error", "message"),
    [("undated", Incomplete, "no upload date for undated"), ("widget", Unbuildable, "build")],
)
def test_undated_build_tools_count_only_if_none_is_left(environments, index, tool, error, message):
    index.wheel(tool, "9.0", None)
    index.source("part", "1.0", "2021-01-01", before_build="raise SyntaxError", tools=[tool])
    with pytest.raises(error, match=message):
        describe(environments(), "part")


@pytest.mark.parametrize("kind", ["wheel", "late wheel", "source"])
def test_a_file_with_another_hash_is_not_stored(environments, index, store, kind):
    if kind != "wheel":
        index.source("part", "1.0", "2021-01-01", "right = 1")
    if kind != "source":
        index.wheel("part", "1.0", "2021-01-01" if kind == "wheel" else "2023-01-01", "right = 1")
    hashes = index.projects["part"][-1]["hashes"]
    right, hashes["sha256"] = hashes["sha256"], "0" * 64
    with pytest.raises(Incomplete, match="Hash mismatch"):
        installed(environments(), "part")
    assert not list(store.glob("packages/part-*"))
    # The resolution that held the wrong hash is not kept either.
    hashes["sha256"] = right
    assert installed(environments(), "part") == "right = 1"


def test_each_of_a_releases_wheels_is_stored_as_itself(environments, index):
    index.wheel("part", "1.0", "2021-01-01", "pure = 1")
    index.wheel("part", "1.0", "2022-06-01", "stable = 1", tag=COMPILED.replace("cp39-cp39", "cp38-abi3"))
    index.wheel("part", "1.0", "2023-06-01", "compiled = 1", tag=COMPILED)
    found = [
        installed(environments(), "part", as_of=CUTOFF.replace(year=year)) for year in (2024, 2023, 2022)
    ]
    assert found == ["compiled = 1", "stable = 1", "pure = 1"]


def test_two_indexes_with_different_files_under_one_name(environments, index, extra):
    index.wheel("part", "1.0", "2021-06-01", "ours = 1")
    extra.wheel("part", "1.0", "2022-06-01", "theirs = 1")
    found = [installed(environments(MERGED), "part", as_of=as_of) for as_of in (CUTOFF, None)]
    assert found == ["ours = 1", "theirs = 1"]


def test_the_systems_certificates_are_trusted(project, index, store, tmp_path, sandbox):
    (tmp_path / "system").mkdir()
    project.variables |= index.stand_in_for("index.test", tmp_path / "system/0123abcd.0")
    project.variables |= dict.fromkeys(
        ("SSL_CERT_FILE", "PIP_CERT", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"), ""
    )
    project.variables |= {
        "UV_DEFAULT_INDEX": f"https://index.test/{tmp_path.name}",
        "PIP_CONFIG_FILE": "/dev/null",
    }
    project.variables["SSL_CERT_DIR"] = str(tmp_path / "system")
    assert (
        project.ask("try", "import widget", "--with=widget==1.0", sandbox=sandbox).only["verdict"] == "passed"
    )


def test_an_unknown_authority_or_an_unusable_file_is_explained(environments, extra, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="absent: no CA certificate"):
        versions(environments(certificates=str(tmp_path / "absent")), "widget")
    for name, value in extra.stand_in_for("index.test", tmp_path / "unused").items():
        monkeypatch.setenv(name, value)
    with pytest.raises(Incomplete, match="SSLError"):
        versions(environments(url="https://index.test"), "widget")
    (tmp_path / "netrc").write_text("machine host", encoding="utf-16")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    with pytest.raises(InputError, match="netrc: not UTF-8"):
        versions(environments(), "widget")
