"""Take out of a text what must not be shown: terminal codes, passwords and addresses."""

import re

ESCAPES = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]"
)
# JSON may escape the slashes. The bounds here and below keep a long line from taking quadratic time.
SCHEME = r"\b[A-Za-z][A-Za-z0-9+._-]{0,40}:(?:\\?/){2}"
REST = r"[^\s)`'\"]*"
# People leave slashes and quotes in a password unescaped, but a number before one is a port.
USER = r"""(?:[^\s/:]{0,200}:(?!\d+[/'"])\S{0,4000}|[^\s/'"]{1,4000})@"""
PARAMETER = (
    r"""[^\s'"]{0,1000}?[?&;](?i:[\w-]{0,20}(?:password|passwd|pwd|secret|token|signature|sig|key))="""
)
WITH_PASSWORD = re.compile(rf"{SCHEME}(?:{USER}|{PARAMETER}){REST}")


def without_escapes(text: str) -> str:
    """Also without the stray bytes of a name that is not UTF-8."""
    return ESCAPES.sub("", text)


def without_passwords(text: str) -> str:
    return WITH_PASSWORD.sub("<address>", text)


def without_addresses(text: str) -> str:
    """For the output of tools, whose addresses name the user's index or remote."""
    return re.sub(rf"\b(?:https?|file)://{REST}", "<address>", without_passwords(text))
