"""The index is the one that pip or uv is configured with."""

import os

import pytest

from harness.index.settings import IndexSettings


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("UV_", "PIP_", "XDG_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))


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
