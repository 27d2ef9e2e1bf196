"""`--torch-cpu-index`, with a stand-in for PyTorch's index behind a loopback proxy."""

import json
import subprocess
import sys
from contextlib import closing

import pytest
import yaml
from support.index import LoopbackIndex

from harness import conda
from harness.store.folder import Store

OWN_PYTHON = f"3.{sys.version_info.minor}"
FAILS = "import torch; raise ValueError(f'broken on {torch.VERSION}')"


@pytest.fixture(autouse=True)
def access(project, index, cache, tmp_path):
    """As on the real ones: the usual build needs CUDA's libraries, and the CPU build has no date."""
    # conda-forge cannot be reached through the stand-in.
    conda.bubblewrap(Store(cache))
    for python in ("3.9", OWN_PYTHON):
        conda.interpreter(Store(cache), python)
    with closing(LoopbackIndex()) as pytorch:
        pytorch.projects.clear()
        pytorch.html, pytorch.status_if_absent = True, 403
        index.wheel("nvidia", "1.0", "2021-01-01")
        for major, code in (1, "api = 1"), (2, "api = 1"), (3, ""):
            index.wheel("torch", f"{major}.0", f"202{major}-06-01", f"import nvidia\n{code}", ["nvidia"])
            pytorch.wheel("torch", f"{major}.0+cpu", None, code)
        proxy = pytorch.stand_in_for("download.pytorch.org", tmp_path / "ca.pem")
        project.variables |= proxy | {
            "SSL_CERT_FILE": str(tmp_path / "ca.pem"),
            "COMPATRIX_TORCH_CPU_INDEX": "1",
        }
        yield proxy | {"PIP_CERT": str(tmp_path / "ca.pem")}


def test_blame_names_the_release(project, index):
    index.wheel("app", "1.0", "2021-12-01", "from torch import api", requires=["torch"])
    answer = json.loads(project.ask("blame", "import app", "--with=app==1.0").stdout)
    assert answer["culprits"] == [{"package": "torch", "last_good": "2.0", "first_bad": "3.0"}]
    assert answer["constraints"] == ["torch<3.0"]
    proof = answer["cells"][-1]
    assert proof["packages"] == {"app": "1.0", "setuptools": "58.1.0", "torch": "2.0"}
    assert proof["remedies"] == ["took torch 2.0+cpu from PyTorch's index"]


def test_a_new_case_runs_and_its_export_installs(project, index, access):
    (project.root / "mine").mkdir()
    (project.root / "mine/script.py").write_text(FAILS)
    options = ("--with=torch==1.0", f"--python={OWN_PYTHON}", "--sandbox=local")
    started = project.command("new", "fresh", "mine/script.py", *options)
    assert started.status == 0, started.stderr
    about = yaml.safe_load((project.root / "cases/fresh/case.yaml").read_text())
    assert about["reported"]["pins"] == {"torch": "1.0"}
    assert project.run().only["verdict"] == "reproduced"

    project.command("export", "fresh", "--sandbox=local")
    folder = project.root / "fresh"
    steps = (folder / "README.md").read_text().split("\n\n")[2].replace(f"python{OWN_PYTHON}", sys.executable)
    variables = access | {"PIP_INDEX_URL": index.url, "PIP_CONFIG_FILE": "/dev/null", "PIP_NO_CACHE_DIR": "1"}
    ran = subprocess.run(["/bin/sh", "-ec", steps], cwd=folder, env=variables, capture_output=True, text=True)
    assert ran.stderr.endswith("ValueError: broken on 1.0+cpu\n")
