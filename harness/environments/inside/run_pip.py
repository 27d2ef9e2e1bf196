"""Run the pip in the given folder, without downloading the wheels of which it has read the metadata."""

import sys
from importlib import import_module
from typing import Any


def spare_downloads() -> None:
    """The report needs only each release's metadata and address, which pip would take from its file."""
    preparer = import_module("pip._internal.operations.prepare").RequirementPreparer
    address_of = import_module("pip._internal.utils.direct_url_helpers").direct_url_from_link
    fetch = preparer._fetch_metadata_only

    def fetch_and_keep(self: Any, requirement: Any) -> Any:
        metadata = fetch(self, requirement)
        if metadata is not None:
            requirement.get_dist = lambda: metadata
            requirement.download_info = address_of(requirement.link)
        return metadata

    preparer._fetch_metadata_only = fetch_and_keep
    preparer._complete_partial_requirements = lambda *args, **options: None


def main(folder: str, arguments: "list[str]") -> int:
    sys.path[0] = folder
    pip = import_module("pip._internal.cli.main")
    # Later ones download no more than they must in a dry run.
    if tuple(map(int, import_module("pip").__version__.split(".")[:2])) < (25, 3):
        spare_downloads()
    return int(pip.main(arguments))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
