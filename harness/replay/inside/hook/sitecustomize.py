"""Record the exception chain that ends the script. Python imports this at start-up; it then steps aside."""

import atexit
import marshal  # Built in, so that no file of the script's can take its place.
import os
import sys

TYPE_CHECKING = False  # typing would slow every start.
if TYPE_CHECKING:
    from typing import Any

REPORT = os.environ.pop("COMPATRIX_REPORT")
MODULES = os.environ.pop("COMPATRIX_MODULES").split()
WATCHED = set(os.environ.pop("COMPATRIX_WATCHED").split())
MAIN_PROCESS = os.getpid()
MAX_LINKS = 20
MAX_MESSAGE = 100_000
MAX_MESSAGES = 300_000
# The errors of tests, which end no process. run_test.py adds them.
ERRORS: "list[BaseException]" = []
ORIGINS: "dict[str, str]" = {}
FACTS: "dict[str, object]" = {}


def text_of(error: BaseException, limit: int) -> str:
    try:
        text = "\n".join([str(error), *getattr(error, "__notes__", [])])
    except Exception:
        return "<unprintable>"
    if len(text) > limit:
        text = text[: limit // 2] + "\n[...]\n" + text[-limit // 2 :]
    return text.encode("utf-8", "replace").decode()


def is_imported(name: str) -> bool:
    """A package that fails to import is taken out of sys.modules, but its children are not."""
    parent, _, child = name.rpartition(".")
    there = sys.modules.get(name) is not None or child in getattr(sys.modules.get(parent), "__dict__", ())
    return there and (not parent or is_imported(parent))


def chain_of(errors: "list[BaseException]") -> "list[dict[str, str]]":
    chain: "list[Any]" = list(errors)
    for link in chain:
        group = link.exceptions if any(c.__name__ == "BaseExceptionGroup" for c in type(link).__mro__) else ()
        for other in (link.__cause__, link.__context__, *group):
            if other is not None and len(chain) < MAX_LINKS and all(other is not seen for seen in chain):
                chain.append(other)
    limit = min(MAX_MESSAGE, MAX_MESSAGES // max(1, len(chain)))
    return [{"type": type(link).__name__, "message": text_of(link, limit)} for link in chain]


def save(**facts: object) -> None:
    FACTS.update(facts)
    if os.getpid() == MAIN_PROCESS:
        with open(REPORT, "wb") as file:
            marshal.dump(FACTS, file)


def record(**facts: object) -> None:
    uncaught = getattr(sys, "last_value", None)
    errors = ERRORS or ([] if uncaught is None else [uncaught])
    if errors or facts:
        save(chain=chain_of(errors), imported=list(filter(is_imported, MODULES)), **facts)


class OriginWatch:
    """An import finder that finds nothing. It notes which file each pinned module is about to come from."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if name in WATCHED:
            spec = sys.modules["_frozen_importlib_external"].PathFinder.find_spec(name, path)
            if spec and spec.has_location:
                ORIGINS[name] = os.path.abspath(spec.origin)
                try:  # noqa: SIM105  contextlib would slow every start.
                    save(origins=ORIGINS)
                except OSError:
                    pass

    @staticmethod
    def invalidate_caches() -> None:
        pass


def record_and_print(*error: object) -> None:
    record()
    sys.__excepthook__(*error)  # type: ignore[arg-type]


def step_aside() -> None:
    """Leave the path as the script would have found it, and run the environment's own sitecustomize."""
    here, _, rest = os.environ.pop("PYTHONPATH").partition(os.pathsep)
    sys.path.remove(here)
    if rest:
        os.environ["PYTHONPATH"] = rest
    ours = sys.modules["_compatrix_hook"] = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = ours


# Both, because libraries replace the hook, and a process that hangs on its way out never reaches atexit.
sys.excepthook = record_and_print
atexit.register(record)
if WATCHED:
    sys.meta_path.insert(0, OriginWatch)
step_aside()
