"""Runs that are stopped or killed, and what the next one finds."""

import random
import shutil
import signal
import subprocess
import time
import uuid
from contextlib import suppress

import pytest
from support.processes import containers_of, processes_with, wait_until
from support.project import BROKEN, USES_WIDGET, WORKING, outcomes

from harness import conda
from harness.store.files import DRAFT
from harness.store.folder import Store


def stop(project, store, sandbox, number, when):
    with project.start("run", "--profile=reported", "--jobs=1", f"--sandbox={sandbox}") as process:
        wait_until(lambda: process.poll() is not None or when())
        process.send_signal(number)
        errors = process.communicate()[1]
    assert process.returncode == (3 if number == signal.SIGINT else -number), errors
    wait_until(lambda: not processes_with(store / "scratch"))
    if sandbox == "docker":
        wait_until(lambda: not containers_of(store))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_in_a_replay_finished_verdicts_are_kept_and_nothing_stays(project, store, sandbox, number):
    marker = uuid.uuid4().hex
    sleeper = f"import os; os.system('setsid sleep 999; echo {marker}')"
    project.case({"repro": USES_WIDGET, "slow": sleeper}, fixes={"slow": "Wait."}, timeout=999)
    stop(
        project,
        store,
        sandbox,
        number,
        lambda: processes_with(marker) and list(store.glob("verdicts/*.json")),
    )
    if number == signal.SIGINT:
        published = {cell["variant"]: cell["verdict"] for cell in project.published["cells"]}
        assert published == {"repro": "reproduced", "slow": "incomplete"}
    resumed = project.run("--variant=repro", sandbox=sandbox).only
    assert (resumed["verdict"], resumed["cached"]) == ("reproduced", True)
    assert not list((store / "scratch").iterdir())


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_half_a_source_build_is_never_used(project, index, store, cache, sandbox, number):
    conda.compiler(Store(cache))
    waits = f"import urllib.request; urllib.request.urlopen('{index.url}/stall/widget')"
    index.source("widget", "2.0", "2021-12-01", WORKING, before_build=waits)
    index.stalled = "stall/"
    project.case({"repro": USES_WIDGET}, reported={"python": "3.9", "pins": {"widget": "2.0"}})
    stop(project, store, sandbox, number, index.reached.is_set)
    index.resumed.set()
    assert project.run(sandbox=sandbox).only["verdict"] == "passed"


def test_a_run_interrupted_in_its_follow_ups_does_not_end_as_a_success(project, index):
    marker = uuid.uuid4().hex
    for number, code in enumerate(["", f"import os; os.system('sleep 999; echo {marker}')", "1 / 0"], 1):
        index.wheel("part", f"{number}.0", f"{2020 + number}-01-01", code)
    index.wheel("widget", "1.1", "2021-12-01", f"import part\n{WORKING}", requires=["part"])
    project.case({"repro": USES_WIDGET})
    with project.start("run", "--profile=today", "--sandbox=local") as process:
        wait_until(lambda: processes_with(marker))
        process.send_signal(signal.SIGINT)
        errors = process.communicate()[1]
    assert (process.returncode, "Interrupted" in errors) == (3, True)


def test_half_a_download_is_never_used(project, index, store):
    project.case({"repro": USES_WIDGET})
    project.run()
    shutil.rmtree(store / "packages")
    shutil.rmtree(store / "environments")
    shutil.rmtree(store / "verdicts")
    index.stalled = ".whl"
    stop(project, store, "local", signal.SIGKILL, index.reached.is_set)
    index.resumed.set()
    assert project.run().only["verdict"] == "reproduced"


def test_drafts_of_a_killed_run_neither_stay_nor_stop_the_next(project):
    project.case({"repro": USES_WIDGET})
    drafts = [project.root / "reports" / place / DRAFT.format("0") for place in ("site", "")]
    drafts[0].parent.mkdir(parents=True)
    for draft in drafts:
        draft.write_text("half")
    assert project.run().status == 0
    assert not any(draft.exists() for draft in drafts)


@pytest.mark.trial
def test_twenty_runs_killed_at_random_end_as_a_clean_one_does(project, index, store, docker):
    index.wheel("widget", "1.1", "2021-12-01", BROKEN)
    index.wheel("widget", "1.2", "2021-12-02", WORKING)
    project.case(
        {"repro": USES_WIDGET, "wrong": "1 / 0"}, fixes={"wrong": "Divide."}, boundaries={"widget": ["1.1"]}
    )

    def forget():
        for name in ("index", "locks", "packages", "environments", "verdicts", "../reports"):
            shutil.rmtree(store / name, ignore_errors=True)

    chance = random.Random(5)
    for sandbox, kills in ("local", 14), ("docker", 6):
        forget()
        started = time.monotonic()
        clean = project.run(profile="quick", sandbox=sandbox).outcomes
        seconds, table = time.monotonic() - started, project.table
        for _ in range(kills):
            forget()
            with project.start("run", f"--sandbox={sandbox}") as process:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(seconds * chance.uniform(0.2, 1))
                process.kill()
                process.communicate()
            assert project.run(profile="quick", sandbox=sandbox).outcomes == clean
            assert (outcomes(project.published["cells"]), project.table) == (clean, table)
    wait_until(lambda: not containers_of(store) and not processes_with(store / "scratch"))
