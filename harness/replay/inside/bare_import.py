"""Import the named modules and do nothing else. One that is not there at all is not a broken one."""

import importlib
import sys


def main(names: "list[str]") -> None:
    for name in names:
        try:
            importlib.import_module(name)
        except ModuleNotFoundError as error:
            if not f"{name}.".startswith(f"{error.name}."):
                raise


if __name__ == "__main__":
    main(sys.argv[1:])
