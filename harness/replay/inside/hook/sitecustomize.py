"""Record the exception chain that ends the script. Python imports this at start-up; it then steps aside."""

import atexit
import os
import sys

REPORT = os.environ.pop("COMPATRIX_REPORT")
MODULES = os.environ.pop("COMPATRIX_MODULES").split()
MAIN_PROCESS = os.getpid()
MAX_LINKS = 20
MAX_MESSAGE = 100_000


def text_of(error: BaseException) -> str:
    try:
        text = "\n".join([str(error), *getattr(error, "__notes__", [])])
    except Exception:
        return "<unprintable>"
    if len(text) > MAX_MESSAGE:
        text = text[: MAX_MESSAGE // 2] + "\n[...]\n" + text[-MAX_MESSAGE // 2 :]
    return text.encode("utf-8", "replace").decode()


def is_imported(name: str) -> bool:
    """A package that fails to import is taken out of sys.modules, but its children are not."""
    parent, _, child = name.rpartition(".")
    there = sys.modules.get(name) is not None or child in getattr(sys.modules.get(parent), "__dict__", ())
    return there and (not parent or is_imported(parent))


def record() -> None:
    error = getattr(sys, "last_value", None)
    if error is None or os.getpid() != MAIN_PROCESS:
        return
    import json

    chain = [error]
    for link in chain:
        group = link.exceptions if any(c.__name__ == "BaseExceptionGroup" for c in type(link).__mro__) else ()
        for other in (link.__cause__, link.__context__, *group):
            if other is not None and len(chain) < MAX_LINKS and all(other is not seen for seen in chain):
                chain.append(other)
    errors = [{"type": type(link).__name__, "message": text_of(link)} for link in chain]
    with open(REPORT, "w") as file:
        json.dump({"chain": errors, "imported": list(filter(is_imported, MODULES))}, file)


def record_and_print(*error: object) -> None:
    record()
    sys.__excepthook__(*error)  # type: ignore[arg-type]


def step_aside() -> None:
    """Leave the path as the script would have found it, and run the environment's own sitecustomize."""
    here, _, rest = os.environ.pop("PYTHONPATH").partition(os.pathsep)
    sys.path.remove(here)
    if rest:
        os.environ["PYTHONPATH"] = rest
    ours = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = ours


# Both, because libraries replace the hook, and a process that hangs on its way out never reaches atexit.
sys.excepthook = record_and_print
atexit.register(record)
step_aside()
