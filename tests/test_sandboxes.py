"""What a script can and cannot reach, and what is left when it ends."""

import sys
import uuid

import pytest
from support.kernel import NO_DOCKER, offering
from support.processes import processes_with
from support.project import USES_WIDGET

from harness import conda
from harness.sandboxes.base import Command
from harness.sandboxes.choose import choose_sandbox
from harness.store.folder import Store


def test_a_replay_sees_nothing_of_the_caller(project, index, sandbox):
    script = f"""
        import os, socket, sys, widget
        assert "SECRET" not in os.environ and "PYTHONPATH" not in os.environ
        assert not os.path.exists({str(project.root / "matrix.yaml")!r})
        assert os.listdir(os.environ["HOME"]) == ["ray_bootstrap_config.yaml"]
        assert os.environ["RAY_USAGE_STATS_ENABLED"] == "0"
        assert socket.socket().connect_ex(("127.0.0.1", {index.server.server_port})) != 0
        assert not any(os.access(path, os.W_OK) for path in (os.path.dirname(widget.__file__), "/usr", "/"))
        assert sys.argv == ["repro.py"] and sys.path[0] == os.getcwd() and os.getpid() != 1
        with socket.create_server(("127.0.0.1", 0)) as server:
            socket.create_connection(server.getsockname()).close()
        open("scratch", "w").close()
    """
    folder = project.case({"repro": script})
    cell = project.run(sandbox=sandbox, SECRET="1").only
    assert cell["verdict"] == "passed", cell["log"]
    assert not (folder / "scratch").exists()


def test_a_flood_is_bounded_and_paths_are_hidden(project, cache, sandbox):
    project.case({"repro": f"print('first')\nfor _ in range(200_000): print('x' * 99)\n{USES_WIDGET}"})
    log = project.run(sandbox=sandbox).only["log"]
    assert len(log) < 8_100
    assert log.startswith("first\n")
    assert '"<environment>/lib/python3.9/site-packages/widget/__init__.py"' in log
    assert str(cache) not in log


@pytest.mark.parametrize("isolation", ["landlock", "none"])
def test_plain_processes_leave_no_orphan(project, tmp_path, isolation):
    marker = uuid.uuid4().hex
    daemon = f"""
        import subprocess
        subprocess.Popen("sleep 99; echo {marker}", shell=True, start_new_session=True)
    """
    project.case({"repro": daemon}, varies=[])
    run = project.run(
        "--interpreter", sys.executable, PATH="", COMPATRIX_CACHE=str(tmp_path / "s"), **offering(isolation)
    )
    assert (run.only["verdict"], run.only["isolation"]) == ("passed", isolation)
    assert not processes_with(marker)


def test_without_docker_auto_goes_local_and_says_so_once(project):
    project.case({"repro": USES_WIDGET})
    run = project.run(sandbox="auto", **NO_DOCKER)
    assert (run.only["verdict"], run.only["sandbox"]) == ("reproduced", "local")
    assert [line for line in run.stderr.splitlines() if "Docker" in line] == [
        "Using the local sandbox: no Docker engine answers."
    ]


def test_a_bubblewrap_with_no_size_option_still_isolates(project, cache, tmp_path):
    old = tmp_path / "bwrap"
    refusal = 'case "$*" in *" --size "*) echo "bwrap: Unknown option --size" >&2; exit 1;; esac'
    old.write_text(f'#!/bin/sh\n{refusal}\nexec {conda.bubblewrap(Store(cache))} "$@"\n')
    old.chmod(0o755)
    project.case({"repro": ""}, varies=[])
    options = {"sandbox": "auto", "PATH": str(tmp_path), "COMPATRIX_CACHE": str(tmp_path / "empty")}
    cell = project.run("--interpreter", sys.executable, **options).only
    assert (cell["verdict"], cell["isolation"]) == ("passed", "namespaces")


def test_with_docker_auto_uses_it(project, docker):
    project.case({"repro": USES_WIDGET})
    assert project.run(sandbox="auto").only["sandbox"] == "docker"


def test_naming_docker_demands_it(project):
    project.case({"repro": USES_WIDGET})
    run = project.run(sandbox="docker", **NO_DOCKER)
    assert run.status == 2
    assert "no Docker engine answers" in run.stderr


def test_an_image_of_the_users_own_is_never_pulled(project, docker):
    project.case({"repro": USES_WIDGET})
    run = project.run(sandbox="docker", COMPATRIX_IMAGE="compatrix-test:absent")
    assert run.status == 2
    assert "Docker has no image compatrix-test:absent" in run.stderr


def test_a_file_that_is_no_root_file_system_is_refused(project, docker):
    run = project.command("image", "--rootfs", "matrix.yaml", COMPATRIX_IMAGE="compatrix-test:bad")
    assert run.status != 0
    assert "cannot import matrix.yaml" in run.stderr


@pytest.mark.parametrize(("script", "status"), [("echo done; exit 7", 7), ("echo done; sleep 60", None)])
def test_a_command_gives_its_status_and_output(cache, tmp_path, sandbox, script, status):
    chosen = choose_sandbox(sandbox, Store(cache), print)
    try:
        finished = chosen.run(Command(["sh", "-c", script], tmp_path, timeout=2 if status is None else 60))
    finally:
        chosen.close()
    assert (finished.status, finished.output) == (status, "done\n")
