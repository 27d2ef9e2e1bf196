"""The reports folder: results.json and its logs, the table, JUnit XML and the site."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile

from harness.errors import InputError
from harness.results import files
from harness.results.merge import combine, merge
from harness.results.records import with_records
from harness.results.schema import Results
from harness.store.files import DRAFT, digest, write_atomically
from harness.store.locks import locked

SIGNATURE = b"Written by Compatrix"
# Holds the hash of all that the pages were rendered from.
STAMP = "site/.inputs"


def claim(folder: Path) -> None:
    """Fail now, rather than after the run, or by writing over somebody's own pages."""
    site = folder / "site"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
        # A run that was killed as it began the site leaves at most a draft there.
        begun = site.is_file() or set(site.glob("*")) - set(site.glob(DRAFT.format("*")))
        readme = folder / "README.md"
        for path, there, signed in (readme, readme.exists(), readme), (site, begun, site / "index.html"):
            if there and not (signed.exists() and SIGNATURE in signed.read_bytes()):
                hint = "Choose another folder with --out."
                raise InputError(f"{path} was not written by Compatrix", hint=hint)
    except OSError as error:
        raise InputError(f"cannot write reports to {folder}: {error.strerror}") from None


def rewrite(source: Path, folder: Path) -> None:
    results = with_records(files.load_anywhere(source))
    claim(folder)
    files.save_logs(results, folder)
    render(results, folder)


def update(folder: Path, run: Results) -> None:
    # Read under the lock: another run may have published meanwhile.
    with locked(folder):
        for place in ("", "logs/*/", "site/"):
            for draft in folder.glob(place + DRAFT.format("*")):
                draft.unlink()
        published = files.load_published(folder)
        merged = merge(published, run)
        inputs = digest(files.save(merged, folder, replacing=published), _code_stamp())
        outputs = (folder / STAMP, folder / "README.md", folder / "junit.xml")
        if not all(path.exists() for path in outputs) or (folder / STAMP).read_text() != inputs:
            render(merged, folder)
            (folder / STAMP).write_text(inputs)


def merge_in(folder: Path, parts: Sequence[Results]) -> None:
    claim(folder)
    update(folder, with_records(combine(parts, files.load_published(folder, logs=False))))


def render(results: Results, folder: Path) -> None:
    # Slow to import, and not needed when nothing has changed.
    from harness.publish.junit import junit
    from harness.publish.markdown import write_table
    from harness.publish.site.build import write_site

    (folder / STAMP).unlink(missing_ok=True)
    write_table(results, folder)
    write_atomically(folder / "junit.xml", junit(results))
    write_site(results, folder / "site")


def _code_stamp() -> list[tuple[Path, float]]:
    """The code that concludes and renders is an input too."""
    paths = (path for module in (__file__, files.__file__) for path in Path(module).parent.rglob("*.*"))
    return sorted((path, path.stat().st_mtime) for path in paths if path.suffix != ".pyc")
