"""Copied into every stored environment, where a .pth file imports it in each Python process.

It notes the modules that have no bytecode yet. Once they all have, it is never called.
"""

import os
import sys

NOTES = os.environ.get("COMPATRIX_UNCOMPILED")
PREFIX = sys.prefix
# Already loaded, unlike importlib.machinery, which a script may expect not to be.
Loader = sys.modules["_frozen_importlib_external"].SourceFileLoader
compile_source = Loader.source_to_code


def source_to_code(self: object, data: bytes, path: str, *more: object, **options: object) -> object:
    if NOTES and str(path).startswith(PREFIX):
        try:
            with open(NOTES, "ab") as notes:
                notes.write(os.fsencode(path) + b"\n")
        except OSError:
            pass
    return compile_source(self, data, path, *more, **options)


Loader.source_to_code = source_to_code
