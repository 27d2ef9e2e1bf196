"""Run uv with its lock going to a file, and stop it at the first line of its log that matches a pattern."""

import re
import subprocess
import sys


def main(pattern: str, argv: "list[str]") -> int:
    # uv prints the lock, with the index's addresses, unless --quiet hides its warnings too.
    with open("pylock.toml", "wb") as lock:
        uv = subprocess.Popen(argv, stdout=lock, stderr=subprocess.PIPE)
    for line in uv.stderr or ():
        if pattern and re.match(pattern.encode(), line):
            uv.kill()
            sys.stdout.buffer.write(b"error: " + line.partition(b" ")[2])
            return 1
        sys.stdout.buffer.write(line)
        sys.stdout.buffer.flush()
    return uv.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
