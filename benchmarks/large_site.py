"""Time the site and `diagnose` on 300 cases and 10,000 cells, made by copying the committed ones."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from harness.results import files
from harness.results.schema import Results, Verdict
from tests.support.browser import find_chromium

CASES, CELLS = 300, 10_000
REPORTS = Path(__file__).parent.parent / "reports"
# From the keystroke to the frame that shows its result.
FILTER = """async ([name, value]) => {
    const field = document.querySelector("form").elements[name];
    const start = performance.now();
    field.value = value;
    field.dispatchEvent(new Event("input", {bubbles: true}));
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
}"""


def large(real: Results) -> Results:
    chance = random.Random(0)
    slugs = sorted({cell.case for cell in real.cells})
    cases = {f"{slugs[n % len(slugs)]}-{n}": real.cases[slugs[n % len(slugs)]] for n in range(CASES)}
    main = {slug: [cell for cell in real.cells if cell.case == slug and cell.reported][:3] for slug in slugs}
    names, cells = list(cases), []
    for number in range(CELLS):
        slug, turn = names[number % CASES], number // CASES
        cell = main[slug.rpartition("-")[0]][turn % 3 % len(main[slug.rpartition("-")[0]])]
        lead = next(name for name in next(iter(cases[slug].varies.values())) if name in cell.pins)
        verdict = chance.choice([Verdict.PASSED, Verdict.REPRODUCED, cell.verdict])
        pins = cell.pins | {lead: f"2.{turn // 3}.{turn % 3 // 2 * (len(cases[slug].variants) < 3)}"}
        cells.append(cell.model_copy(update={"case": slug, "pins": pins, "verdict": verdict}))
    return Results(cases=cases, cells=cells)


def seconds(*arguments: str | Path, folder: Path) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "harness", *arguments], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    real = files.load_published(REPORTS)
    log = next(cell.log for cell in real.cells if cell.verdict == Verdict.REPRODUCED)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        files.save(large(real), folder / "reports", replacing=Results())
        (folder / "error.txt").write_text(log)
        small = statistics.median(seconds("diagnose", "error.txt", folder=folder) for _ in range(5))
        print(f"diagnose, the committed results: {small:.2f} s")
        (folder / "matrix.yaml").touch()
        print(f"diagnose, large: {seconds('diagnose', 'error.txt', folder=folder):.2f} s")
        print(
            f"report, large: {seconds('report', folder=folder):.1f} s on {len(os.sched_getaffinity(0))} cores"
        )
        site = folder / "reports/site"
        size = sum(path.stat().st_size for path in (site / "index.html", *site.glob("static/*")))
        print(f"front page with every asset: {size / 1000:.0f} kB")
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
            page.goto((site / "index.html").as_uri())
            steps = [("library", "torch"), ("version", "2.1"), ("device", "cpu"), ("q", "pickle"), ("q", log)]
            steps += [(name, "") for name in ("q", "version", "device", "library")]
            times = [page.evaluate(FILTER, step) for step in steps * 3]
        print(f"a filter: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")


if __name__ == "__main__":
    main()
