"""The reports folder: results.json, its logs and the table."""

from pathlib import Path
from tempfile import TemporaryFile

from harness.errors import InputError
from harness.publish.markdown import SIGNATURE, write_table
from harness.results import files
from harness.results.merge import merge
from harness.results.schema import Results
from harness.store import Store, digest


def claim(folder: Path) -> None:
    """Fail now, rather than after the run, or by writing over somebody's own README."""
    page = folder / "README.md"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
        if page.exists() and SIGNATURE not in page.read_bytes():
            raise InputError(f"{page} was not written by Compatrix", hint="Choose another folder with --out.")
    except OSError as error:
        raise InputError(f"cannot write reports to {folder}: {error.strerror}") from None


def update(folder: Path, run: Results, store: Store) -> None:
    # Read under the lock: another run may have published meanwhile.
    with store.lock(f"reports-{digest(folder.resolve())}"):
        published = files.load_published(folder)
        merged = merge(published, run)
        files.save(merged, folder, replacing=published)
        write_table(merged, folder)
