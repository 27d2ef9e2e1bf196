"""Which wheels suit a Python on this machine."""

from functools import cache

from packaging import tags
from packaging.version import Version


@cache
def ranked_tags(python: str) -> dict[tags.Tag, int]:
    """An installer prefers the tag with the higher rank."""
    version = Version(python).release
    name = f"cp{python.replace('.', '')}"
    abi = f"{name}m" if version < (3, 8) else name
    # A wheel that was built for one machine is the last resort, as it is for uv.
    platforms = sorted(tags.platform_tags(), key=lambda platform: platform.startswith("linux_"))
    best_first = [
        *tags.cpython_tags(version, [abi], platforms),
        *tags.compatible_tags(version, name, platforms),
    ]
    return {tag: rank for rank, tag in enumerate(reversed(best_first))}
