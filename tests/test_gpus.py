"""What can be tested of CUDA cells with no GPU: a made-up listing of GPUs, and a made-up framework."""

from contextlib import closing

import pytest
from docker.errors import APIError
from docker.models.containers import Container
from support.project import USES_WIDGET

from harness.errors import Unavailable
from harness.replay.hardware import find_gpus
from harness.sandboxes.base import Command, Gpu
from harness.sandboxes.choose import choose_sandbox
from harness.store.folder import Store

LISTING = "0, GPU-aaaa, Imaginary A, 550.1\n1, GPU-bbbb, Imaginary B, 550.1\n2, GPU-cccc, Imaginary C, 550.1"
FRAMEWORK = """
class version:
    cuda = "12.4"
class cuda:
    def device_count(): return 0
class ones:
    def __init__(self, size, device): pass
    def __add__(self, other): return self
    def sum(self): return 4
"""


@pytest.fixture
def gpus(project, tmp_path):
    (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\necho '{LISTING}'\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    project.variables["PATH"] = str(tmp_path)


def test_without_a_gpu_it_is_unavailable_and_leaves_the_cpu_alone(project):
    project.case({"repro": USES_WIDGET}, devices=["cpu", "cuda"])
    project.run()
    run = project.run("--device", "cuda", PATH="/nowhere")
    assert (run.only["verdict"], run.status) == ("unavailable", 0)
    published = {cell["device"]: cell["verdict"] for cell in project.published["cells"]}
    assert published == {"cpu": "reproduced", "cuda": "unavailable"}


@pytest.mark.parametrize("script", ["import torch", "print('reaches torch through another library')"])
def test_a_framework_that_cannot_use_the_gpu_is_unavailable_not_passed(project, index, gpus, script):
    index.wheel("torch", "1.0", "2021-10-01", "def ones(*a, **k):\n    raise RuntimeError('no kernel image')")
    project.case({"repro": script}, devices=["cuda"], needs=["torch"])
    cell = project.run("--device", "cuda").only
    assert (cell["verdict"], cell["error"]["message"]) == ("unavailable", "no kernel image")


def test_a_gpu_that_does_not_reach_the_sandbox_is_unavailable(project, gpus, sandbox):
    project.case({"repro": "pass"}, devices=["cuda"])
    assert project.run("--device", "cuda", sandbox=sandbox).only["verdict"] == "unavailable"


def test_cells_take_turns_on_the_gpus_that_the_caller_was_given(project, index, gpus):
    index.wheel("torch", "1.0", "2021-10-01", FRAMEWORK)
    script = "import os, time, torch; assert os.environ['CUDA_DEVICE_ORDER'] == 'PCI_BUS_ID'; "
    script += "print(os.environ['CUDA_VISIBLE_DEVICES'], time.time()); time.sleep(0.3)"
    scripts = dict.fromkeys(("repro", "a", "b", "c"), f"{script}; print(time.time())")
    project.case(scripts, devices=["cuda"], needs=["torch"], fixes={name: name for name in "abc"})
    cells = project.run("--device=cuda", "--jobs=4", CUDA_VISIBLE_DEVICES="2,GPU-aa").cells
    assert {(c["log"].split()[0], c["gpu"], c["driver"], c["cuda"]) for c in cells} == {
        ("0", "Imaginary A, driver 550.1", "550.1", "12.4"),
        ("2", "Imaginary C, driver 550.1", "550.1", "12.4"),
    }
    for gpu in "02":
        turns = sorted(list(map(float, c["log"].split()[1:])) for c in cells if c["log"].startswith(gpu))
        moments = [moment for turn in turns for moment in turn]
        assert moments == sorted(moments)


def test_a_slice_that_the_framework_does_not_count_is_unavailable(project, index, gpus):
    index.wheel("torch", "1.0", "2021-10-01", FRAMEWORK)
    project.case({"repro": "import torch"}, devices=["cuda"], needs=["torch"])
    cell = project.run("--device=cuda", CUDA_VISIBLE_DEVICES="MIG-aaaa").only
    assert (cell["verdict"], "slice" in cell["error"]["message"]) == ("unavailable", True)


def test_the_memory_device_is_made_outside_the_sandbox(gpus, tmp_path, monkeypatch):
    (tmp_path / "nvidia-modprobe").write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/asked\n')
    (tmp_path / "nvidia-modprobe").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("harness.replay.hardware.MEMORY_DEVICE", tmp_path / "asked")
    find_gpus()
    assert (tmp_path / "asked").read_text() == "-u -c=0\n"


def test_docker_29_without_the_toolkit_is_unavailable(cache, docker, tmp_path, monkeypatch):
    def refuse(*_):
        raise APIError("failed to discover GPU vendor from CDI: no known GPU vendor found")

    with closing(choose_sandbox("docker", Store(cache), print)) as sandbox:
        monkeypatch.setattr(Container, "start", refuse)
        with pytest.raises(Unavailable, match="NVIDIA Container Toolkit"):
            sandbox.run(Command(["true"], tmp_path, 60, gpu=Gpu("GPU-aaaa", "Imaginary A", "550.1")))


def test_the_setting_sends_torch_to_the_cpu_index_and_its_outage_is_incomplete(project, index):
    """PyTorch's index is reached through a proxy, which is the loopback index and refuses."""
    index.wheel("torch", "1.0", "2021-10-01")
    project.case({"repro": "import torch"}, needs=["torch"])
    proxy = {"HTTPS_PROXY": index.url.removesuffix("/simple"), "NO_PROXY": "127.0.0.1"}
    assert project.run("--torch-cpu-index", **proxy, **{k.lower(): v for k, v in proxy.items()}).status == 3
    assert any("pytorch" in host for host in index.tunnels)
