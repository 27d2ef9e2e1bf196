"""Standard output and error, through which no escape code passes."""

import io
import sys

from harness.scrub import without_escapes


class TextOnly(io.TextIOWrapper):
    """Whatever is printed may quote a title, a log or a file's name."""

    def write(self, text: str) -> int:
        super().write(without_escapes(text))
        return len(text)

    def close(self) -> None:
        """The buffer is still the original stream's."""


def filter_standard_streams() -> None:
    for name in ("stdout", "stderr"):
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(errors="replace")
            live = stream.line_buffering
            setattr(
                sys, name, TextOnly(stream.buffer, stream.encoding, "replace", None, live, write_through=True)
            )
