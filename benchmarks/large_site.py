"""The front page of a site of about 300 cases and 10,000 cells, in Chromium."""

import statistics
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks import workloads
from benchmarks.timing import scratch
from harness.publish.site.build import write_site
from tests.support.browser import find_chromium

# From the keystroke to the frame that shows its result.
FILTER = """async ([name, value]) => {
    const field = document.querySelector("form").elements[name];
    const start = performance.now();
    field.value = value;
    field.dispatchEvent(new Event("input", {bubbles: true}));
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
}"""


def main(site: Path) -> None:
    write_site(workloads.large_results(), site)
    size = sum(path.stat().st_size for path in (site / "index.html", *site.glob("static/*")))
    print(f"front page with every asset: {size / 1000:.0f} kB")
    steps = [("library", "torch"), ("version", "2.1"), ("device", "cpu"), ("q", "pickle")]
    steps += [("q", workloads.an_error()), *((name, "") for name in ("q", "version", "device", "library"))]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
        page.goto((site / "index.html").as_uri())
        times = [page.evaluate(FILTER, step) for step in steps * 3]
    print(f"a filter: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")


if __name__ == "__main__":
    with scratch() as folder:
        main(folder)
