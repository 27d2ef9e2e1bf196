"""From a spec to its packages: setuptools, build tools, pip's choice, and what a failure says."""

import json
from datetime import UTC, datetime

import pytest

from harness.environments.layout import site_of
from harness.environments.stored import StoredEnvironments
from harness.environments.uv import Uv
from harness.errors import BuildFailed, Conflict, Incomplete, Unbuildable
from harness.index.client import Index
from harness.index.settings import IndexSettings
from harness.model.cell import Spec
from harness.model.remedy import RemedyKind
from harness.sandboxes.process import ProcessSandbox
from harness.store.budget import Budget
from harness.store.folder import Store

CUTOFF = datetime(2022, 1, 1, tzinfo=UTC)
BUNDLED = "58.1.0"
NEEDS_OLD_TOOL = "import tool; assert tool.VERSION == '1.0', 'the tool is too new'"


@pytest.fixture
def start(store, index):
    """Each call stands for one run of a command."""

    def start(**options):
        own, settings = Store(store), IndexSettings(index.url, **options)
        uv = Uv(own, settings, ProcessSandbox())
        return StoredEnvironments(own, Budget(own, 10**12), Index(own, settings), uv)

    return start


def spec(*requirements, pythons=("3.9",), as_of=None, **options):
    pins = tuple(tuple(text.split("==")) for text in requirements if "==" in text)
    return Spec(pins, requirements, pythons, as_of, **options)


def kinds(environment):
    return [remedy.kind for remedy in environment.remedies]


@pytest.mark.parametrize(
    ("python", "year", "version"),
    [("3.9", 2020, "40.8.0"), ("3.9", 2024, BUNDLED), ("3.9", None, BUNDLED), ("3.12", 2024, None)],
)
def test_an_environment_starts_as_a_venv_does(start, index, python, year, version):
    index.wheel("setuptools", "65.0", "2022-08-01")
    environment = start().describe(spec(pythons=(python,), as_of=year and CUTOFF.replace(year=year)))
    assert environment.packages.get("setuptools") == version


def test_the_bundled_setuptools_is_installed_though_the_index_lacks_it(start):
    environments = start()
    environment = environments.describe(spec("widget"))
    with environments.held([environment]), environments.assembled([environment]):
        assert (site_of(environment.folders[0]) / "pkg_resources/__init__.py").is_file()


@pytest.mark.parametrize("by_pip", [False, True])
@pytest.mark.parametrize(
    ("needed", "version"), [("", BUNDLED), (">50,<60", BUNDLED), (">60", "65.0"), ("<50", "40.8.0")]
)
def test_setuptools_stays_if_it_satisfies_a_dependency(start, index, needed, version, by_pip):
    index.wheel("setuptools", "65.0", "2022-08-01")
    index.wheel("widget", "2.0", "2021-12-01", requires=[f"setuptools{needed}"])
    assert start().describe(spec("widget>=2", by_pip=by_pip)).packages == {
        "setuptools": version,
        "widget": "2.0",
    }


def test_nothing_is_held_back_for_the_sake_of_setuptools(start, index):
    index.wheel("setuptools", "65.0", "2022-08-01")
    index.wheel("widget", "2.0", "2021-12-01", requires=["setuptools>60"])
    assert start().describe(spec("widget")).packages == {"setuptools": "65.0", "widget": "2.0"}


@pytest.mark.parametrize(("held", "version"), [("45.0", "45.0"), (BUNDLED, BUNDLED), ("99", "50.0")])
def test_a_constraint_on_setuptools_never_conflicts_with_the_default(start, index, held, version):
    index.wheel("setuptools", "45.0", "2020-01-01")
    index.wheel("setuptools", "50.0", "2020-08-01")
    environment = start().describe(spec("widget", as_of=CUTOFF, constraints=(f"setuptools=={held}",)))
    assert environment.packages["setuptools"] == version


def test_setuptools_is_added_for_a_librarys_pkg_resources_but_not_for_a_scripts_distutils(project, index):
    index.wheel("setuptools", "69.0", "2023-11-01", top={"pkg_resources.py": "", "distutils.py": ""})
    index.wheel("widget", "2.0", "2023-12-01", "import pkg_resources")
    cell = project.ask("try", "import widget", "--with=widget==2.0", "--python=3.12").only
    (remedy,) = cell["remedied"]
    assert (cell["verdict"], remedy["kind"], remedy["package"]) == ("passed", "undeclared", "setuptools")
    assert "pkg_resources" in remedy["mends"]["message"]
    assert (
        project.ask("try", "import distutils", "--with=widget==2.0", "--python=3.12").only["verdict"]
        == "failed"
    )


@pytest.fixture
def built(index):
    index.wheel("tool", "1.0", "2021-01-01")
    index.wheel("tool", "2.0", "2022-03-01")
    index.source("part", "1.0", "2021-01-01", before_build=NEEDS_OLD_TOOL, tools=["tool"], declared=False)


@pytest.mark.parametrize("by_pip", [False, True])
def test_build_constraints_limit_the_tools(start, built, by_pip):
    for _ in "built", "from the store":
        environment = start().describe(spec("part", build_constraints=("tool<2",), by_pip=by_pip))
        assert (environment.build_tools, "tool" in environment.packages) == ({"tool": "1.0"}, False)
    with pytest.raises(BuildFailed, match=r"part.*: AssertionError: the tool is too new$"):
        start().describe(spec("part", by_pip=by_pip))


def test_a_build_constraint_does_not_limit_what_pip_installs(start, built):
    environment = start().describe(spec("part", "tool", build_constraints=("tool<2",), by_pip=True))
    assert (environment.build_tools["tool"], environment.packages["tool"]) == ("1.0", "2.0")


def test_a_build_of_one_date_does_not_serve_another(start, built):
    assert start().describe(spec("part", as_of=CUTOFF)).build_tools == {"tool": "1.0"}
    with pytest.raises(BuildFailed):
        start().describe(spec("part", as_of=CUTOFF.replace(month=6)))


@pytest.mark.parametrize("by_pip", [False, True])
def test_only_a_lenient_spec_has_todays_metadata_repaired(start, index, by_pip):
    index.wheel("part", "1.0", "2021-01-01", requires=["widget (>=0.9.*)"])
    with pytest.raises(Unbuildable, match="invalid metadata"):
        start().describe(spec("part==1.0", by_pip=by_pip))
    environment = start().describe(spec("part==1.0", by_pip=by_pip, lenient=True))
    (remedy,) = environment.remedies
    assert (remedy.kind, environment.packages["widget"]) == (RemedyKind.METADATA, "1.0")
    assert "invalid metadata" in remedy.mends.message
    assert "127.0.0.1" not in remedy.mends.message


def test_pip_heeds_an_upper_bound_on_python_and_the_login(start, index):
    index.wheel("widget", "2.0", "2021-12-01", python="<3.9")
    index.url, index.login = index.url.replace("//", "//alex:word@"), "alex:word"
    assert start().describe(spec("widget")).packages["widget"] == "2.0"
    assert start().describe(spec("widget", by_pip=True)).packages["widget"] == "1.0"


def test_an_index_that_refuses_pip_is_not_a_verdict(start, index):
    index.refused["widget"] = 403
    with pytest.raises(Incomplete):
        start().describe(spec("widget", by_pip=True))


def test_uv_stands_in_where_pip_cannot_and_says_so(start, index):
    assert kinds(start().describe(spec("widget", pythons=("3.6",), by_pip=True))) == [RemedyKind.NOT_BY_PIP]
    with_priority = start(extra_urls=(index.url.replace("simple", "other"),))
    assert kinds(with_priority.describe(spec("widget", by_pip=True))) == [RemedyKind.NOT_BY_PIP]


def test_a_conflict_is_tried_once_and_told_whole(project, index):
    index.wheel("part", "1.0", "2021-01-01")
    index.wheel("part", "2.0", "2021-02-01")
    index.wheel("part", "3.0", "2021-12-20")
    index.wheel("left", "1.0", "2021-03-01", requires=["part<2"])
    index.wheel("right", "1.0", "2021-12-01", requires=["part>=2"])
    run = project.ask("try", "", "--with=left==1.0", "--with=right==1.0")
    assert run.only["error"]["message"].endswith("your requirements are unsatisfiable.")
    assert (run.only["stage"], run.stderr.count("unbuildable")) == ("resolve", 1)


def test_a_conflict_on_every_python_needs_no_other(start, index):
    index.wheel("part", "1.0", "2021-01-01", requires=["widget>=2"])
    index.wheel("widget", "2.0", "2021-12-01")
    # There is no such Python to provision.
    with pytest.raises(Conflict):
        start().describe(spec("part==1.0", "widget==1.0", pythons=("3.9", "3.99"), as_of=CUTOFF))


def test_a_conflict_under_a_marker_is_mended_by_another_python(start, index):
    index.wheel("part", "1.0", "2021-01-01", requires=["widget>=2; python_version >= '3.9'"])
    index.wheel("widget", "2.0", "2021-12-01")
    environment = start().describe(spec("part==1.0", "widget==1.0", pythons=("3.9", "3.8"), as_of=CUTOFF))
    assert "widget>=2" in environment.remedies[0].mends.message


def test_a_conflict_that_a_later_release_mends_moves_the_cutoff(project, index):
    index.wheel("part", "1.0", "2021-01-01", requires=["widget<2"])
    index.wheel("widget", "2.0", "2021-12-01")
    index.wheel("part", "1.1", "2022-03-01", requires=["widget"])
    run = project.ask("try", "", "--with=widget==2.0", "--with=part>=1")
    assert run.only["remedies"] == ["moved the cutoff by +180 days"]
    assert "-30" not in run.stderr


def test_a_shift_that_changes_no_package_is_skipped(project, index):
    index.wheel("widget", "2.0", "2021-12-01", "raise ImportError")
    run = project.ask("try", "import widget", "--with=widget==2.0", "--python=3.9")
    assert run.stderr.count("unbuildable") == 1


@pytest.mark.parametrize("module", ["imp", "ConfigParser"])
def test_no_package_is_added_for_a_module_of_the_standard_library(project, index, module):
    index.wheel(module.lower(), "1.0", "2021-01-01", top={f"{module}.py": ""})
    index.wheel("widget", "2.0", "2023-12-01", f"import {module}")
    run = project.ask("try", "import widget", "--with=widget==2.0", "--python=3.12")
    assert (run.only["verdict"], "added" in run.stderr) == ("unbuildable", False)


def test_a_remedy_does_not_publish_what_a_build_could_see(start, index, store):
    index.url, index.login = index.url.replace("//", "//alex:sesame@"), "alex:sesame"
    leak = "import os, sys; assert sys.version_info < (3, 9), (os.getcwd(), 'sesame')"
    index.source("part", "1.0", "2021-01-01", before_build=leak)
    (remedy,) = start().describe(spec("part", pythons=("3.9", "3.8"), as_of=CUTOFF)).remedies
    shown = json.dumps(remedy.model_dump())
    assert ("AssertionError" in shown, "sesame" in shown, str(store) in shown) == (True, False, False)


@pytest.mark.parametrize("declared", [True, False])
def test_invalid_metadata_is_repaired_in_a_source_release_too(start, index, declared):
    index.source("part", "1.0", "2021-01-01", requires=["widget (>=0.9.*)"], declared=declared)
    environment = start().describe(spec("part==1.0", as_of=CUTOFF))
    assert (kinds(environment), environment.packages["widget"]) == ([RemedyKind.METADATA], "1.0")


def test_a_build_has_binutils(start, index):
    check = (
        "import shutil; assert all('compiler-' in shutil.which(n) for n in ('ar', 'ranlib', 'ld', 'strip'))"
    )
    index.source("part", "1.0", "2021-01-01", before_build=check)
    assert start().describe(spec("part")).packages["part"] == "1.0"


def test_a_pure_source_release_does_not_push_the_python_back(start, index):
    index.source("part", "1.0", "2021-01-01")
    index.wheel("part", "1.0", "2021-01-01", tag="cp36-none-any")
    assert start().describe(spec("part", pythons=("3.9", "3.8"), as_of=CUTOFF)).remedies == ()


def test_a_dated_release_is_not_skipped_for_its_metadata_unless_beyond_repair(start, index):
    index.wheel("part", "1.0", "2021-01-01")
    index.wheel("part", "2.0", "2021-02-01", requires=["widget (>=0.9k)"])
    index.wheel("part", "3.0", "2021-03-01", requires=["widget ?"])
    environment = start().describe(spec("part", as_of=CUTOFF))
    assert [remedy.text for remedy in environment.remedies] == ["repaired the metadata of part 2.0"]
    assert start().describe(spec("part", lenient=True)).packages["part"] == "1.0"


@pytest.mark.parametrize("python", ["3.9", "3.12"])
def test_pip_downloads_no_wheel_whose_metadata_it_can_read(start, index, python):
    index.serve_metadata_apart("widget", "1.0")
    index.refused["widget-1.0-py3-none-any.whl"] = 404
    assert start().describe(spec("widget", pythons=(python,), by_pip=True)).packages["widget"] == "1.0"


def test_pip_may_have_nothing_to_choose(start):
    assert start().describe(spec(by_pip=True)).packages == {"setuptools": BUNDLED}
