"""Compile the listed modules of one folder into another. Runs on the target Python, 3.6 and later."""

import contextlib
import json
import os
import py_compile
import sys
import warnings


def main(source: str, target: str, listing: str) -> None:
    warnings.simplefilter("ignore")
    with open(listing) as names:
        for name in json.load(names):
            folder, file = os.path.split(name)
            cached = f"{file[:-3]}.{sys.implementation.cache_tag}.pyc"
            # Packages ship templates and Python 2 files that were never meant to compile.
            with contextlib.suppress(py_compile.PyCompileError):
                destination = os.path.join(target, folder, "__pycache__", cached)
                py_compile.compile(os.path.join(source, name), destination, name, doraise=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
