"""An index, a disk or an engine that fails, and scripts that misbehave."""

import json
import os
import shutil
import sys
import tempfile
import uuid
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest
from support.engine_relay import EngineRelay
from support.kernel import offering
from support.processes import containers_of, processes_with, wait_until
from support.project import BROKEN, USES_WIDGET

MISBEHAVING = {
    "repro": (USES_WIDGET, "reproduced", "the widget is broken"),
    "eats_memory": ("x = []\nwhile True: x.append(b'x' * 10**7)", "incomplete", "used more than 0.1 GB"),
    "child_eats_memory": (
        "import os, time\nx = os.fork() or b'x' * 3 * 10**8\ntime.sleep(99)",
        "incomplete",
        "used more than 0.1 GB",
    ),
    "fills_the_disk": (
        "import time\nopen('big', 'wb').writelines([b'x' * 10**6] * 150)\ntime.sleep(99)",
        "incomplete",
        "wrote more than 0.1 GB",
    ),
    "shares_memory": (
        "import os, time\nx = b'x' * 4 * 10**7\nos.fork(), os.fork()\ntime.sleep(0.5)",
        "passed",
        None,
    ),
    "spoils_a_library": ("import widget; open(widget.__file__, 'w')", "failed", "__init__.py"),
    "writes_outside": ("open('/usr/litter', 'w')", "failed", "/usr/litter"),
    "locks_its_folder": ("import os; os.makedirs('a/b'); os.chmod('a', 0)", "passed", None),
}


def test_scripts_that_misbehave_are_contained_and_reported(project, store, sandbox):
    marker = uuid.uuid4().hex
    litter = (
        f"import subprocess; subprocess.Popen('sleep 999; echo {marker}', shell=True, start_new_session=True)"
    )
    scripts = MISBEHAVING | {"leaves_a_child": (litter, "passed", None)}
    fixes = {name: name for name in scripts if name != "repro"}
    project.case({name: code for name, (code, _, _) in scripts.items()}, fixes=fixes)
    project.matrix(budgets={"memory": "100 MB"})
    run = project.run(sandbox=sandbox)
    assert run.verdicts == {name: verdict for name, (_, verdict, _) in scripts.items()}
    for name, (_, _, message) in scripts.items():
        assert not message or message in run.by_variant[name]["error"]["message"]
    assert not processes_with(marker)
    assert not list((store / "scratch").iterdir())


def test_a_script_that_starts_too_many_processes_is_stopped(project, sandbox):
    marker = f"999.{uuid.uuid4().int}"
    project.case({"repro": f"import os; os.system('for _ in $(seq 1100); do sleep {marker} & done; wait')"})
    cell = project.run(sandbox=sandbox).only
    assert (cell["verdict"], cell["error"]["type"]) == ("incomplete", "OverLimit")
    assert "more than 1,000 processes" in cell["error"]["message"]
    assert not processes_with(marker)


@pytest.mark.parametrize("first", ["time.sleep(99)", "os.kill(os.getpid(), 9)"])
def test_what_may_be_the_machines_load_counts_only_alone(project, tmp_path, first):
    mark = tmp_path / "ran"
    script = f"import os, time\nif not os.path.exists({str(mark)!r}):\n    os.mkdir({str(mark)!r}); {first}"
    project.case({"repro": script}, varies=[], timeout=3)
    unconfined = offering("none") | {"PATH": "", "COMPATRIX_CACHE": str(tmp_path / "store")}
    assert project.run("--interpreter", sys.executable, **unconfined).only["verdict"] == "passed"
    assert mark.exists()


def test_a_cached_verdict_is_repeated_too_before_it_replaces_a_published_one(project, sandbox):
    project.case({"repro": USES_WIDGET})
    assert not project.run(sandbox=sandbox).only["repeated"]
    path = project.root / "reports/results.json"
    path.write_text(path.read_text().replace('"verdict": "reproduced"', '"verdict": "failed"'))
    cell = project.run(sandbox=sandbox).only
    assert (cell["verdict"], cell["cached"], cell["repeated"]) == ("reproduced", False, True)


@pytest.mark.parametrize(("status", "stage"), [(429, "listing"), (503, "download")])
def test_an_index_that_recovers_is_waited_for(project, index, store, status, stage):
    project.case({"repro": USES_WIDGET})
    if stage == "download":
        project.run()
        shutil.rmtree(store / "packages")
    index.status, index.failures = status, 2
    assert project.run("--rerun").only["verdict"] == "reproduced"
    assert index.failures <= 0


@pytest.mark.parametrize("status", [429, 502])
def test_an_index_that_stays_down_leaves_the_published_verdict(project, index, store, status):
    project.case({"repro": USES_WIDGET})
    project.run()
    # An outage is met as the releases are listed, or later, as they are resolved.
    shutil.rmtree(store / ("index" if status == 429 else "locks"))
    index.status = status
    run = project.run()
    assert (run.only["verdict"], run.status) == ("incomplete", 3)
    assert [cell["verdict"] for cell in project.published["cells"]] == ["reproduced"]


def test_a_warm_store_works_offline(project, index, store, sandbox):
    project.case({"repro": USES_WIDGET})
    online = project.run(sandbox=sandbox).outcomes
    index.close()
    for listing in (store / "index").iterdir():
        listing.write_text(json.dumps(json.loads(listing.read_text()) | {"fetched": 0}))
    shutil.rmtree(store / "environments")
    assert project.run("--rerun", sandbox=sandbox).outcomes == online


def test_a_release_of_today_is_resolved_anew_unless_the_index_is_down(project, index):
    index.wheel("part", "1.0", "2021-01-01")
    index.wheel("widget", "2.0", str(date.today()), BROKEN, requires=["part"])
    project.case({"repro": USES_WIDGET}, reported={"python": "3.9", "pins": {"widget": "2.0"}})
    project.run()
    index.wheel("part", "2.0", str(date.today()))
    assert project.run().only["packages"]["part"] == "2.0"
    index.status = 403
    assert project.run().only["packages"]["part"] == "2.0"


def test_a_full_disk_leaves_the_published_verdict(project, index, store):
    index.wheel("widget", "2.0", "2021-12-01", f"{BROKEN}\n# {os.urandom(2_000_000).hex()}")
    project.case({"repro": USES_WIDGET}, reported={"python": "3.9", "pins": {"widget": "2.0"}})
    project.run()
    programs = (store / "programs").resolve()
    small_disk = [
        programs / "bubblewrap/bin/bwrap",
        "--dev-bind",
        "/",
        "/",
        "--size",
        "2000000",
        "--tmpfs",
        store,
    ]
    small_disk += ["--symlink", programs, store / "programs", sys.executable, "-m", "harness"]
    run = project.run(python=small_disk)
    assert (run.only["verdict"], run.status) == ("incomplete", 3)
    assert "No space left on device" in run.only["log"]
    assert [cell["verdict"] for cell in project.published["cells"]] == ["reproduced"]


def test_an_engine_that_goes_away_leaves_the_published_verdict(project, store, docker):
    marker = uuid.uuid4().hex
    project.case({"repro": f"import os; os.system('sleep 2; echo {marker}')\n{USES_WIDGET}"})
    project.run()
    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as short, closing(EngineRelay(Path(short, "engine"))) as relay:
        arguments = ("run", "--json", "--profile=reported", "--sandbox=docker")
        with project.start(*arguments, DOCKER_HOST=relay.address) as process:
            wait_until(lambda: processes_with(marker))
            relay.close()
            (cell,) = json.loads(process.communicate()[0])["cells"]
    assert (cell["verdict"], cell["error"]["message"]) == ("incomplete", "the Docker engine failed")
    assert [cell["verdict"] for cell in project.published["cells"]] == ["reproduced"]
    assert containers_of(store)
    assert project.run(sandbox="docker").only["verdict"] == "reproduced"
    assert not containers_of(store)
