"""The store's budget, and runs that share it."""

import json
import os
import signal
import subprocess
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from glob import glob

import pytest
from support.processes import processes_with, wait_until
from support.project import BROKEN, USES_WIDGET, outcomes

from harness.store.budget import Budget
from harness.store.folder import Store

VERSIONS = ["2.0", "3.0", "4.0", "5.0", "6.0"]


@pytest.fixture
def large(index):
    """Releases of 2 MB, each of which the store counts twice, for its bytecode."""
    for day, version in enumerate(VERSIONS, 1):
        index.wheel("widget", version, f"2021-12-0{day}", f"{BROKEN}\n# {os.urandom(1_000_000).hex()}")


def cache(project, *arguments):
    return json.loads(project.command("cache", "--json", *arguments).stdout)


def stored_versions(store):
    return sorted(path.name[7:10] for path in store.glob("packages/*/lib/*/*/widget-*.dist-info"))


def test_a_run_larger_than_the_budget_completes_within_it(project, store, large):
    project.case({"repro": USES_WIDGET}, boundaries={"widget": VERSIONS})
    run = project.run("--disk-budget=10MB", profile="quick")
    assert [cell["verdict"] for cell in run.cells] == ["reproduced"] * 6
    assert 0 < len(stored_versions(store)) < 3
    assert int(subprocess.check_output(["du", "-sb", store]).split()[0]) < 10_000_000
    assert all(cell["cached"] for cell in project.run("--disk-budget=10MB", profile="quick").cells)


def test_the_least_recently_used_goes_first(project, store, large):
    project.case({"repro": USES_WIDGET}, boundaries={"widget": VERSIONS})
    for version in ("2.0", "3.0", "2.0", "4.0"):
        project.run("--rerun", f"--only=widget=={version}", profile="quick")
    before = cache(project)
    assert (before["budget"], before["folders"]["packages"] // 10**6) == (20 * 10**9, 12)
    after = cache(project, "prune", "--disk-budget=10MB")
    assert stored_versions(store) == ["2.0", "4.0"]
    assert after["freed"] == before["bytes"] - after["bytes"]


def test_what_another_run_is_using_is_never_evicted(project, store, sandbox):
    marker = uuid.uuid4().hex
    project.case({"repro": f"import os; os.system('sleep 999; echo {marker}')\n{USES_WIDGET}"}, timeout=999)
    with project.start("run", "--json", "--profile=reported", f"--sandbox={sandbox}") as process:
        wait_until(lambda: processes_with(marker))
        assert cache(project, "prune", "--disk-budget=0")["freed"] == 0
        for pid in processes_with(marker):
            os.kill(pid, signal.SIGKILL)
        (cell,) = json.loads(process.communicate()[0])["cells"]
    assert cell["verdict"] == "reproduced"
    assert cache(project, "prune", "--disk-budget=0")["folders"]["packages"] == 0


def test_two_runs_share_a_store_and_a_table_even_as_they_evict(project, store, large, sandbox):
    for slug in "ab":
        project.case({"repro": USES_WIDGET}, slug, boundaries={"widget": VERSIONS[:2]})
    options = ("--json", f"--sandbox={sandbox}", "--disk-budget=5MB")
    with project.start("run", "a", *options) as one, project.start("run", "b", *options) as other:
        cells = [cell for process in (one, other) for cell in json.loads(process.communicate()[0])["cells"]]
    assert [cell["verdict"] for cell in cells] == ["reproduced"] * 8
    assert outcomes(project.published["cells"]) == outcomes(cells)


def test_an_environment_goes_before_its_packages_and_half_a_build_before_both(tmp_path):
    store = Store(tmp_path)
    budget, names = Budget(store, 10**9), {"packages/a": 0, "environments/z": 0}
    with budget.hold(names, lambda: [store.build_once(*name.split("/"), lambda _: 1) for name in names]):
        store.marker("packages", "half").touch()
    assert [entry.name for entry in budget.entries()] == ["packages/half", "environments/z", "packages/a"]


def test_no_download_starts_while_what_was_evicted_for_it_is_still_on_disk(tmp_path, monkeypatch):
    store, deleting = Store(tmp_path), threading.Event()
    store.build_once("packages", "old", lambda folder: (folder / "large").touch() or 9 * 10**6)
    monkeypatch.setattr(
        "harness.store.budget.remove_in_parallel", lambda _: deleting.set() or time.sleep(0.3)
    )
    budget, left = Budget(store, 10**7), []

    def download(name):
        with budget.hold({name: 4 * 10**6}, lambda: left.append(glob(f"{tmp_path}/scratch/*/*/large"))):
            pass

    with ThreadPoolExecutor() as pool:
        first = pool.submit(download, "packages/a")
        assert deleting.wait(60)
        download("packages/b")
        first.result()
    assert left == [[], []]
