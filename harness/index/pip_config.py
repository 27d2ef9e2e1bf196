"""pip's index settings, from the places where pip looks and in its order."""

import configparser
import os
import sys
from pathlib import Path

from platformdirs import site_config_dir, user_config_dir

from harness.errors import InputError
from harness.index.layer import TRUE, Address, Layer
from harness.text_file import read_text

# By name, each option's value and origin.
Options = dict[str, tuple[str, str]]


def pip_layers() -> tuple[Layer, Layer]:
    """Its variables, and its files."""
    variables = {_normalised(n[4:]): (v, n) for n, v in os.environ.items() if n.startswith("PIP_")}
    for name in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        if not variables.get("cert", ("", ""))[0]:
            variables["cert"] = (os.environ.get(name, ""), name)
    # [install] beats [global], whichever files they are in.
    sections: dict[str, Options] = {"global": {}, "install": {}}
    for path in filter(os.path.isfile, _files()):
        parser = _parsed(path)
        for section in filter(parser.has_section, sections):
            sections[section] |= {_normalised(n): (v, str(path)) for n, v in parser.items(section)}
    return _layer(variables), _layer(*sections.values())


def _files() -> list[Path]:
    """Weakest first."""
    named = os.environ.get("PIP_CONFIG_FILE", "")
    if named == os.devnull:
        return []
    system = [*site_config_dir("pip", multipath=True).split(os.pathsep), "/etc"]
    user = [] if os.path.exists(named) else [os.path.expanduser("~/.pip"), user_config_dir("pip")]
    # Compatrix may be installed apart from the environment whose pip the user runs.
    active = os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX") or sys.prefix
    return [*(Path(folder, "pip.conf") for folder in (*system, *user, sys.prefix, active)), Path(named)]


def _parsed(path: Path) -> configparser.RawConfigParser:
    parser = configparser.RawConfigParser()
    try:
        parser.read_file(read_text(path).splitlines())
    except configparser.Error as error:
        # The error's own text quotes the line, which may hold a password.
        line = getattr(error, "lineno", None) or getattr(error, "errors", [[1]])[0][0]
        hint = "Each option is `name = value`, under a section such as [global], and is given once."
        raise InputError(f"{path}:{line}: pip cannot read this line", hint=hint) from None
    return parser


def _normalised(name: str) -> str:
    return name.lower().replace("_", "-").removeprefix("--")


def _layer(*weakest_first: Options) -> Layer:
    options = {name: given for each in weakest_first for name, given in each.items() if given[0].strip()}
    extras, origin = options.get("extra-index-url", ("", ""))
    return Layer(
        default=Address(*options["index-url"]) if "index-url" in options else None,
        extras=tuple(Address(url, origin) for url in extras.split()),
        strategy="unsafe-best-match",
        certificates=options["cert"][0] if "cert" in options else None,
        no_index=options.get("no-index", ("", ""))[0].lower() in TRUE,
    )
