"""Print what an interpreter has installed, and where."""

import glob
import json
import os
import platform
import site
import sys
from email.parser import BytesHeaderParser
from urllib.parse import unquote, urlparse


def metadata_files(folder: str) -> "list[str]":
    patterns = ("*.dist-info/METADATA", "*.egg-info/PKG-INFO", "*.egg-info", "EGG-INFO/PKG-INFO")
    found = [path for pattern in patterns for path in glob.glob(os.path.join(glob.escape(folder), pattern))]
    return [path for path in found if os.path.isfile(path)]


def editable_source(metadata: str) -> "list[str]":
    record = os.path.join(os.path.dirname(metadata), "direct_url.json")
    if not os.path.exists(record):
        return []
    with open(record) as file:
        origin = json.load(file)
    return [unquote(urlparse(origin["url"]).path)] if origin.get("dir_info", {}).get("editable") else []


def link_targets(path: str) -> "list[str]":
    """The installation behind each link, as when a virtual environment's Python links to a versioned one."""
    if not os.path.islink(path):
        return []
    target = os.path.normpath(os.path.join(os.path.dirname(path), os.readlink(path)))
    return [os.path.dirname(target), *link_targets(target)]


def main() -> None:
    search_path = [os.path.abspath(entry) for entry in sys.path[1:]]
    folders = [sys.prefix, sys.base_prefix, os.path.dirname(sys.executable), *link_targets(sys.executable)]
    folders += search_path
    packages = []
    for path in (path for folder in search_path for path in metadata_files(folder)):
        with open(path, "rb") as file:
            headers = BytesHeaderParser().parse(file)
        if headers["Name"] and headers["Version"]:
            packages.append((headers["Name"], headers["Version"]))
            folders += editable_source(path)
    facts = {
        "executable": sys.executable,
        "version": platform.python_version().rstrip("+"),
        "packages": packages,
        "folders": folders + [os.path.realpath(folder) for folder in folders],
        "user_base": site.USER_BASE if site.ENABLE_USER_SITE else None,
    }
    print("\n" + json.dumps(facts))


if __name__ == "__main__":
    main()
