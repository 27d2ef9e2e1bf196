"""The streams of a Databricks notebook."""

import sys


class ConsoleBuffer:
    def __init__(self, stream):
        self.write = stream.write
        self.flush = stream.flush


def replace_streams():
    sys.stdout, sys.stderr = ConsoleBuffer(sys.stdout), ConsoleBuffer(sys.stderr)
