"""Run a command as on a kernel that refuses namespaces, and perhaps has no Landlock either.

The refusals are real: a seccomp filter makes them, as a container's does. Needs only the standard library.
"""

import ctypes
import os
import platform
import struct
import sys

NO_DOCKER = {"DOCKER_HOST": "unix:///nowhere/docker.sock"}
CLONE = {"x86_64": 56, "aarch64": 220}[platform.machine()]
NEW_MOUNTS, LANDLOCK_CREATE_RULESET = 0x20000, 444
LOAD, IF_EQUAL, IF_SET, RETURN = 0x20, 0x15, 0x45, 0x06
ALLOW, EPERM, ENOSYS = 0x7FFF0000, 0x50001, 0x50026


def offering(isolation, python=sys.executable, script=__file__):
    """Options for `Project.run`, with which the best sandbox to be had is this one."""
    command = (python, "-I", script, isolation, python, "-m", "harness")
    return {"python": command, "sandbox": "auto", **NO_DOCKER}


def refuse(isolation):
    steps = [
        (LOAD, 0, 0, 0),
        (IF_EQUAL, 0, 1, LANDLOCK_CREATE_RULESET),
        (RETURN, 0, 0, ENOSYS if isolation == "none" else ALLOW),
        (IF_EQUAL, 0, 3, CLONE),
        (LOAD, 0, 0, 16),
        (IF_SET, 0, 1, NEW_MOUNTS),
        (RETURN, 0, 0, EPERM),
        (RETURN, 0, 0, ALLOW),
    ]
    program = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    libc = ctypes.CDLL(None)
    assert libc.prctl(38, 1, 0, 0, 0) == 0
    assert libc.prctl(22, 2, struct.pack("HP", len(steps), ctypes.addressof(program))) == 0


if __name__ == "__main__":
    refuse(sys.argv[1])
    os.execv(sys.argv[2], sys.argv[2:])
