"""Run the pip in the given folder, without downloading the wheels of which it has read the metadata."""

import sys
from importlib import import_module


def note_addresses(self: object, requirements: "list[object]", *args: object, **options: object) -> None:
    from_link = import_module("pip._internal.utils.direct_url_helpers").direct_url_from_link
    for requirement in map(vars, requirements):
        requirement["download_info"] = from_link(requirement["link"])


def main(folder: str, arguments: "list[str]") -> int:
    sys.path[0] = folder
    pip = import_module("pip._internal.cli.main")
    # Later ones leave them alone in a dry run.
    if tuple(map(int, import_module("pip").__version__.split(".")[:2])) < (25, 3):
        preparer = import_module("pip._internal.operations.prepare").RequirementPreparer
        preparer._complete_partial_requirements = note_addresses
    return int(pip.main(arguments))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
