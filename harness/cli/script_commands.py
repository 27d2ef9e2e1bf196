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
    from harness.commands.ask import ScriptRun

    runtime = machine.runtime()
    run = ScriptRun(setting.subject(script, arguments, runtime), runtime, out)
    results = run.on_grid(vary or ())
    run.publish(results.cells, results.boundaries)
    raise Exit(print_answers.tried(results, run.subject, as_json))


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
    from harness.commands.ask import ScriptRun
    from harness.inputs.requirements import parse_need
    from harness.search.bisect import bisect

    runtime = machine.runtime()
    run = ScriptRun(setting.subject(script, arguments, runtime), runtime, out)
    searched = parse_need(package, "--package")
    answer = run.answer(bisect(run.subject, run.writer, searched, run.builder, exhaustive=exhaustive))
    run.publish(answer.cells, [*answer.set_aside, *answer.boundaries])
    raise Exit(print_answers.bisected(answer, run.subject, as_json))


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
    from harness.commands.ask import ScriptRun
    from harness.search.blame import blame

    runtime = machine.runtime()
    run = ScriptRun(setting.subject(script, arguments, runtime), runtime, out)
    answer = run.answer(blame(run.cell, runtime.index, run.on_each_python))
    run.publish(answer.cells, answer.boundaries)
    raise Exit(print_answers.blamed(answer, as_json))
