"""Import the named modules and do nothing else. One that is not there at all is not a broken one.

The first argument, unless empty, is the error that the script ended with. Then no other error counts.
"""

import importlib
import sys

COMPARED = 200


def main(failure: str, names: "list[str]") -> None:
    for name in names:
        try:
            importlib.import_module(name)
        except BaseException as error:
            absent = isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}.")
            if not absent and (not failure or f"{type(error).__name__}: {error}"[:COMPARED] in failure):
                raise


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
