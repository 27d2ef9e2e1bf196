"""Commands about the user's own script."""

from typing import Annotated

from typer import Exit, Option

from harness.cli.options import Arguments, Json, Machine, Out, Setting, Target


def try_(
    *,
    script: Target,
    arguments: Arguments = None,
    vary: Annotated[
        list[str] | None, Option(metavar="NAME=V1,V2", help="A package, or python. Repeatable.")
    ] = None,
    setting: Setting,
    machine: Machine,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Run a script on given versions, or on a grid of them."""
    from harness.cli import print_answers
    from harness.commands.ask import Inquiry
    from harness.plan.grid import grid
    from harness.plan.specs import spec_for

    runtime = machine.runtime()
    inquiry = Inquiry(setting.question(script, arguments, runtime), runtime, out)
    specs = [
        spec_for(request, runtime.index)
        for request in grid(inquiry.question.request, vary or (), runtime.index)
    ]
    with inquiry.asker() as asker:
        cells = asker.ask(list(dict.fromkeys(specs)))
    inquiry.publish(cells)
    raise Exit(print_answers.tried(cells, as_json))


def bisect(
    *,
    script: Target,
    arguments: Arguments = None,
    package: Annotated[str, Option(metavar="'NAME>=A,<=B'", help="The releases to search.")],
    exhaustive: Annotated[bool, Option("--exhaustive", help="Run every release; infer none.")] = False,
    setting: Setting,
    machine: Machine,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Find the releases of a package on which a script passes and fails."""
    from harness.cli import print_answers
    from harness.commands.ask import Inquiry
    from harness.inputs.requirements import parse_need
    from harness.search.bisect import Bisector, releases_in

    runtime = machine.runtime()
    inquiry = Inquiry(setting.question(script, arguments, runtime), runtime, out)
    searched = parse_need(package, "--package")
    releases = releases_in(searched, runtime.index)
    with inquiry.asker() as asker:
        bisection = Bisector(asker, searched, releases, exhaustive).bisect()
    inquiry.publish(bisection.cells)
    raise Exit(print_answers.bisected(bisection, as_json))


def blame(
    *,
    script: Target,
    arguments: Arguments = None,
    setting: Setting,
    machine: Machine,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Find the dependency releases that broke a script since it worked, and what to hold back."""
    from harness.cli import print_answers
    from harness.commands.ask import Inquiry
    from harness.search.blame import Blamer

    runtime = machine.runtime()
    inquiry = Inquiry(setting.question(script, arguments, runtime), runtime, out)
    with inquiry.asker() as asker:
        answer = Blamer(asker, asker.spec(inquiry.question.request)).blame()
    inquiry.publish(answer.cells)
    raise Exit(print_answers.blamed(answer, as_json))
