"""The commands and their options. Each imports its work when called, which keeps --help quick."""

import signal
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from harness.errors import CompatrixError

app = typer.Typer(
    help="Replay documented failures across library versions, and see which versions and fixes resolve them.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Out = Annotated[Path | None, Option(metavar="DIR", help="Where the reports go.")]


@app.command()
def run(
    cases: Annotated[list[str] | None, Argument(metavar="[CASE]...", help="By default, all.")] = None,
    only: Annotated[
        list[str] | None,
        Option(metavar="REQ", help="Keep cells that meet it, as in 'torch>=2.6'. Repeatable."),
    ] = None,
    variant: Annotated[list[str] | None, Option(metavar="NAME", help="Keep this script. Repeatable.")] = None,
    profile: Annotated[str, Option(metavar="NAME", help="A profile from matrix.yaml.")] = "quick",
    device: Annotated[Literal["cpu", "cuda"], Option(help="What the cells run on.")] = "cpu",
    sandbox: Annotated[Literal["auto", "docker", "local"], Option(help="Naming one demands it.")] = "auto",
    interpreter: Annotated[
        str | None, Option(metavar="PATH", help="Replay in this existing environment.")
    ] = None,
    jobs: Annotated[int | None, Option(min=1, help="Cells at a time; by default, one a core.")] = None,
    rerun: Annotated[bool, Option("--rerun", help="Ignore cached verdicts.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Show cells, environments and download size.")] = False,
    out: Out = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON document.")] = False,
) -> None:
    """Replay the catalog and update the table."""
    from harness.catalog.project import Project
    from harness.cli import printing
    from harness.matrix_run import MatrixRun
    from harness.publish import terminal
    from harness.store import Store

    matrix_run = MatrixRun(
        Project.find(),
        Store.default(),
        say=terminal.messages.print,
        cases=cases or (),
        only=only or (),
        variants=variant or (),
        profile=profile,
        device=device,
        sandbox=sandbox,
        jobs=jobs,
        rerun=rerun,
        interpreter=interpreter,
        out=out,
    )
    if dry_run:
        printing.dry_run(matrix_run.plan, matrix_run.preview(), as_json)
        return
    finding = matrix_run.replay(terminal.progress)
    printing.finished_run(matrix_run, finding, as_json)
    raise typer.Exit(finding.exit_status)


@app.command()
def report(
    results: Annotated[Path | None, Argument(help="By default, reports/results.json.")] = None,
    out: Out = None,
) -> None:
    """Write the table from a results file, running nothing."""
    from harness.catalog.project import reports_folder
    from harness.publish.markdown import claim, write_table
    from harness.results import files

    source = results or reports_folder() / files.RESULTS
    loaded, folder = files.load(source), out or source.parent
    claim(folder)
    files.save_logs(loaded, folder)
    write_table(loaded, folder)
    print(f"Wrote {folder / 'README.md'}")


@app.command()
def image(
    rootfs: Annotated[
        Path | None,
        Option(
            exists=True, dir_okay=False, metavar="FILE", help="Import this tar archive; needs no registry."
        ),
    ] = None,
) -> None:
    """Build the Docker base image if it is missing, or import it. COMPATRIX_IMAGE names it."""
    from harness.sandboxes.image import make_image

    print(f"The base image is {make_image(rootfs)}")


def main() -> None:
    # A CI runner's SIGTERM gets the same tidy ending as Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app(prog_name="compatrix")
    except CompatrixError as error:
        print("\n".join(filter(None, [f"error: {error}", error.log, error.hint])), file=sys.stderr)
        sys.exit(error.exit_status)
    except OSError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(CompatrixError.exit_status)
