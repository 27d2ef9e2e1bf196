"""What `run` prints when it is done."""

import json
from collections import Counter
from dataclasses import asdict

from rich.filesize import decimal

from harness.environments.lock import Lock
from harness.matrix_run import Finding, MatrixRun
from harness.plan.cell import Plan, Spec
from harness.publish import wording
from harness.publish.terminal import messages, print_summary
from harness.replay.preview import Preview
from harness.results.schema import SCHEMA


def finished_run(run: MatrixRun, finding: Finding, as_json: bool) -> None:
    left_out = run.plan.left_out
    if as_json:
        document = finding.results.model_dump(mode="json")
        print(json.dumps(document | {"left_out": [asdict(item) for item in left_out]}))
    else:
        print_summary(finding.results)
    if left_out:
        messages.print(f"Left out of the plan: {len(left_out)}; --dry-run says why.")
    for result, why in finding.surprises:
        where = f"{result.case} {result.variant} on {wording.cell(result)}"
        messages.print(
            f"Surprise: {where} {why}; now {result.verdict}. {wording.error(result)}", style="bold"
        )
    if run.folder:
        messages.print(f"The table is in {run.folder / 'README.md'} and {run.folder / 'site/index.html'}")


def dry_run(plan: Plan, preview: Preview, as_json: bool) -> None:
    if as_json:
        print(json.dumps(_dry_run_document(plan, preview)))
        return
    groups: dict[tuple[str, tuple[Spec, ...]], list[str]] = {}
    for cell in plan.cells:
        groups.setdefault((cell.case, cell.specs), []).append(cell.variant)
    for slug, cells in Counter(cell.case for cell in plan.cells).items():
        print(f"{slug}: {cells} cells")
        for specs, variants in (
            (specs, variants) for (case, specs), variants in groups.items() if case == slug
        ):
            print(f"  {', written by '.join(_describe(spec, preview) for spec in specs)}")
            print(f"    {', '.join(variants)}")
    for item in plan.left_out:
        print(f"Left out: {item.case}, {item.what}: {item.reason}.")
    size = decimal(preview.download_bytes)
    print(f"{len(plan.cells)} cells in {preview.environments} environments; {size} of packages to download.")


def _describe(spec: Spec, preview: Preview) -> str:
    lock = preview.locks.get(spec)
    python = lock.python if isinstance(lock, Lock) else spec.pythons[0]
    detail = f"{len(lock.packages)} packages" if isinstance(lock, Lock) else lock
    return wording.versions(dict(spec.pins) | {"python": python}) + (f" ({detail})" if detail else "")


def _dry_run_document(plan: Plan, preview: Preview) -> dict[str, object]:
    def setup(spec: Spec) -> dict[str, object]:
        lock = preview.locks.get(spec)
        if isinstance(lock, Lock):
            return {"python": lock.python, "pins": dict(spec.pins), "packages": lock.versions}
        return {"python": spec.pythons[0], "pins": dict(spec.pins), "packages": {}}

    cells = [
        {"case": cell.case, "variant": cell.variant, "device": cell.device, **setup(cell.spec)}
        | {"verdict": None, "error": None, "cached": False, "writer": cell.writer and setup(cell.writer)}
        for cell in plan.cells
    ]
    return {
        "schema": SCHEMA,
        "cells": cells,
        "environment_count": preview.environments,
        "download_bytes": preview.download_bytes,
        "left_out": [asdict(item) for item in plan.left_out],
    }
