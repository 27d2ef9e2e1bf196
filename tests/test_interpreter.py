"""`run --interpreter`: the catalog on an environment that already exists."""

import io
import subprocess
import sys
import zipfile

import pytest
from support.project import USES_WIDGET

WITHOUT_TOOLS = (
    sys.executable,
    "-c",
    "import sys; sys.modules.update(dict.fromkeys(['uv', 'rattler', 'docker', 'pypi_simple', 'requests']));"
    "import harness.__main__",
)


@pytest.fixture
def environment(tmp_path, index):
    root = tmp_path / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", root], check=True)
    with zipfile.ZipFile(io.BytesIO(index.files["widget-1.0-py3-none-any.whl"])) as wheel:
        wheel.extractall(next(root.glob("lib/*/site-packages")))
    index.status = 500
    return root


def test_it_needs_no_index_or_tool_and_changes_nothing(project, environment, tmp_path):
    fixes = {"avoid": "Do without.", "later": {"summary": "Use the new way.", "needs": ["widget>=2"]}}
    project.case({"repro": USES_WIDGET, "avoid": "", "later": ""}, fixes=fixes)
    project.case({"repro": ""}, "lacking", needs=["absent"])
    project.case({"repro": "", "write": ""}, "written", writer={"script": "write", "pins": {"widget": "0.1"}})
    before = sorted(environment.rglob("*"))
    bare = {
        "python": WITHOUT_TOOLS,
        "PATH": "",
        "COMPATRIX_CACHE": str(tmp_path / "empty"),
        "sandbox": "auto",
    }
    for _ in range(2):
        run = project.run("demo", "lacking", "written", "--interpreter", environment / "bin/python", **bare)
        assert {(c["case"], c["variant"]): (c["verdict"], c["cached"]) for c in run.cells} == {
            ("demo", "repro"): ("reproduced", False),
            ("demo", "avoid"): ("passed", False),
            ("demo", "later"): ("unavailable", False),
            ("lacking", "repro"): ("unavailable", False),
            ("written", "repro"): ("unavailable", False),
        }
    assert run.status == 0
    assert run.by_variant["avoid"]["packages"] == {"widget": "1.0"}
    assert str(environment) not in run.stdout
    assert sorted(environment.rglob("*")) == before
    assert not (project.root / "reports").exists()


def test_it_is_confined_where_it_can_be_and_reports_only_when_asked(project, environment):
    project.case({"repro": USES_WIDGET})
    cell = project.run("--interpreter", environment, "--out", "mine", sandbox="local").only
    assert (cell["verdict"], cell["isolation"]) == ("reproduced", "namespaces")
    assert (project.root / "mine/README.md").exists()


def test_the_environments_own_start_up_code_still_runs(project, environment):
    (next(environment.glob("lib/*/site-packages")) / "sitecustomize.py").write_text("import sys; sys.own = 1")
    project.case({"repro": f"import sys; assert sys.own\n{USES_WIDGET}"})
    assert project.run("--interpreter", environment).only["verdict"] == "reproduced"
