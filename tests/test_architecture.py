"""Imports run one way, in the order in which docs/architecture.md lists the parts."""

import re

from support.project import REPOSITORY


def test_a_part_imports_only_those_listed_before_it():
    rows = re.findall(r"^\| (`.+?) \|", (REPOSITORY / "docs/architecture.md").read_text(), re.MULTILINE)
    order = [name for row in rows for name in re.findall(r"`(\w+)", row)]
    for path in (REPOSITORY / "harness").rglob("*.py"):
        part = path.relative_to(REPOSITORY / "harness").parts[0].removesuffix(".py")
        if not part.startswith("__"):
            imported = re.findall(r"from harness(?:\.| import )(\w+)", path.read_text())
            assert set(imported) <= set(order[: order.index(part) + 1]), path
