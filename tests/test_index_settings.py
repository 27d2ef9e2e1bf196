"""The index is the one that pip or uv is configured with."""

import os
import sys

import pytest

from harness.errors import InputError
from harness.index.settings import IndexSettings
from harness.store.files import write_files


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("UV_", "PIP_", "XDG_"))]:
        monkeypatch.delenv(name)
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX", "NETRC"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))


@pytest.fixture
def configured(tmp_path, monkeypatch):
    """Writes the files, sets the variables, and reads the settings from within work/member."""

    def read(files, **variables):
        (tmp_path / "work/member").mkdir(parents=True, exist_ok=True)
        monkeypatch.chdir(tmp_path / "work/member")
        monkeypatch.setattr(sys, "prefix", str(tmp_path / "own"))
        write_files(tmp_path, {name: text.encode() for name, text in files.items()})
        for name, value in variables.items():
            monkeypatch.setenv(name, value.replace("~", str(tmp_path)))
        return IndexSettings.from_user()

    return read


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (".config/pip/pip.conf", "[global]\nindex-url = http://main\nextra-index-url =\n  http://extra\n"),
        (".config/uv/uv.toml", "[[index]]\nurl='http://extra'\n[[index]]\nurl='http://main'\ndefault=true\n"),
        (".config/uv/uv.toml", "[pip]\nindex-url='http://main'\nextra-index-url=['http://extra']\n"),
    ],
)
def test_files_are_read_and_variables_beat_them(tmp_path, monkeypatch, file, text):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text(text)
    settings = IndexSettings.from_user()
    assert (settings.url, settings.extra_urls) == ("http://main", ("http://extra",))
    monkeypatch.setenv("PIP_INDEX_URL", "http://variable")
    assert IndexSettings.from_user().url == "http://variable"


def pip_conf(host, section="global"):
    return f"[{section}]\nindex_url = http://{host}\n"


def uv_toml(host, table=""):
    return f"[[{table}index]]\nurl = 'http://{host}'\ndefault = true\n"


PIP_USER, UV_USER = ".config/pip/pip.conf", ".config/uv/uv.toml"
WORKSPACE = "[tool.uv.workspace]\nmembers = ['mem*']\n"


@pytest.mark.parametrize(
    ("files", "variables"),
    [
        ({"xdg/pip/pip.conf": pip_conf("right")}, {"XDG_CONFIG_DIRS": "~/none:~/xdg"}),
        ({"xdg/uv/uv.toml": uv_toml("right")}, {"XDG_CONFIG_DIRS": "~/none:~/xdg"}),
        ({"xdg/pip/pip.conf": pip_conf("wrong"), PIP_USER: pip_conf("right")}, {"XDG_CONFIG_DIRS": "~/xdg"}),
        ({"own/pip.conf": pip_conf("right"), PIP_USER: pip_conf("wrong")}, {}),
        ({"venv/pip.conf": pip_conf("right"), "own/pip.conf": pip_conf("wrong")}, {"VIRTUAL_ENV": "~/venv"}),
        ({"own/pip.conf": pip_conf("wrong"), PIP_USER: pip_conf("right", "install")}, {}),
        (
            {"named": pip_conf("right"), PIP_USER: pip_conf("wrong", "install")},
            {"PIP_CONFIG_FILE": "~/named"},
        ),
        ({"work/uv.toml": uv_toml("right"), UV_USER: uv_toml("wrong"), "work/member/pyproject.toml": ""}, {}),
        ({"work/uv.toml": uv_toml("right"), "work/pyproject.toml": uv_toml("wrong", "tool.uv.")}, {}),
        ({"work/member/pyproject.toml": uv_toml("right", "tool.uv."), "work/uv.toml": uv_toml("wrong")}, {}),
        (
            {
                "work/pyproject.toml": WORKSPACE + uv_toml("right", "tool.uv."),
                "work/member/pyproject.toml": uv_toml("wrong", "tool.uv."),
            },
            {},
        ),
        (
            {"named": "", UV_USER: uv_toml("wrong"), PIP_USER: pip_conf("right")},
            {"UV_CONFIG_FILE": "~/named"},
        ),
        ({UV_USER: uv_toml("wrong"), PIP_USER: pip_conf("right")}, {"UV_NO_CONFIG": "1"}),
        (
            {PIP_USER: "[global]\nindex-url = /unusable\nno-index = on"},
            {"UV_DEFAULT_INDEX": "ours=http://right"},
        ),
    ],
)
def test_each_place_counts_as_it_does_for_its_tool(configured, files, variables):
    assert configured(files, **variables).url == "http://right"


def test_pips_files_can_be_switched_off(configured):
    assert configured({"own/pip.conf": pip_conf("wrong")}, PIP_CONFIG_FILE="/dev/null").url is None


def test_uvs_extras_add_up_and_each_tool_keeps_its_rule(configured):
    settings = configured({PIP_USER: "[global]\nextra-index-url = http://pips"})
    assert (settings.extra_urls, settings.strategy) == (("http://pips",), "unsafe-best-match")
    listed = "[[index]]\nurl='http://user'\n[[index]]\nurl='http://no'\nexplicit=true\n"
    listed += "[[index]]\nurl='/wheels'\nformat='flat'\n[[index]]\nname='a'\nurl='http://replaced'"
    settings = configured(
        {UV_USER: listed, "work/uv.toml": "index=[{url='http://project'}]"}, UV_INDEX="a=http://a"
    )
    assert (settings.extra_urls, settings.strategy) == (
        ("http://a", "http://project", "http://user"),
        "first-index",
    )
    assert (
        configured({UV_USER: "[pip]\nindex-strategy='unsafe-first-match'"}).strategy == "unsafe-first-match"
    )
    assert configured({}, UV_INDEX_STRATEGY="unsafe-best-match").strategy == "unsafe-best-match"


def test_a_named_indexs_login_is_used_and_is_secret(configured):
    login = {"UV_INDEX_OUR_OWN_USERNAME": "alex", "UV_INDEX_OUR_OWN_PASSWORD": "p@ss/word"}
    files = {
        UV_USER: "[[index]]\nname='our-own'\nurl='https://old@host/x'",
        ".netrc": "password netrc-phrase",
    }
    settings = configured(files, **login, all_proxy="me:proxy-phrase@gate:3128")
    assert settings.extra_urls == ("https://alex:p%40ss%2Fword@host/x",)
    assert set(settings.secrets()) >= {"p@ss/word", "p%40ss%2Fword", "host", "netrc-phrase", "proxy-phrase"}


@pytest.mark.parametrize(
    ("files", "variables", "message"),
    [
        ({PIP_USER: "index-url = http://me:hush@host"}, {}, "pip.conf:1: pip cannot read"),
        ({PIP_USER: "[global]\n\nhush"}, {}, "pip.conf:3: pip cannot read"),
        ({PIP_USER: "[global]\nextra-index-url = me:hush@host"}, {}, "pip.conf: an index is not given as"),
        ({PIP_USER: "[global]\nno-index = yes"}, {}, "no-index"),
        ({UV_USER: "index-url = http://me:hush@host"}, {}, "uv.toml: not valid TOML"),
        ({UV_USER: "index = 'http://me:hush@host'"}, {}, "uv.toml: index: Input should be a valid list"),
        ({UV_USER: "[[index]]\nname = 'hush'"}, {}, "uv.toml: index.0.url: Field required"),
        ({"work/pyproject.toml": "tool.uv.pip = 'hush'"}, {}, "pyproject.toml: pip: Input should be"),
        ({}, {"UV_CONFIG_FILE": "~/absent"}, "absent: No such file"),
        ({}, {"UV_DEFAULT_INDEX": "http://me:hush/x@host"}, "UV_DEFAULT_INDEX: an index is not given as"),
        ({}, {"PIP_INDEX_URL": "http://me:[hush@host"}, "PIP_INDEX_URL: an index is not given as"),
        ({}, {"UV_INDEX_STRATEGY": "best"}, "UV_INDEX_STRATEGY: not one of"),
        ({}, {"all_proxy": "http://me:[hush@gate"}, "all_proxy: not the address of a proxy"),
    ],
)
def test_a_malformed_setting_is_named_and_not_shown(configured, files, variables, message):
    with pytest.raises(InputError, match=message) as raised:
        configured(files, **variables).secrets()
    assert "hush" not in f"{raised.value} {raised.value.hint}"
