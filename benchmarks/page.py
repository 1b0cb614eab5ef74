"""How fast Python answers each lab, in Chromium. Run by `make bench-page`.

A lab is timed at its defaults, with no stored frames and its caches empty, from the click to the
frame on the page, and divided by the yardstick: a bare numpy Exp3 loop in the same worker. The two
take turns, and each has its least time, since a machine's speed drifts. The worker's start is
divided by what stock Pyodide takes to load numpy and no more, both on loopback.
Arguments, if any, are parts of the names of the chapters to time.
"""

import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from bookpage.runtime import numpy_wheel
from bookpage.tools import MODULES, ROOT
from support.site import (
    CHROMIUM_FLAGS,
    NO_CHROMIUM,
    WITHOUT_STORED,
    UnderSubPath,
    find_chromium,
    served,
)
from timing import report

REPEATS = 3

YARDSTICK = """
import numpy as np, time
def yardstick(T=2000, runs=32, N=10):
    rng = np.random.default_rng(0)
    losses, L, rows = rng.random((T, N)), np.zeros((runs, N)), np.arange(runs)
    start = time.perf_counter()
    for t in range(T):
        w = np.exp(-0.015 * (L - L.min(axis=1, keepdims=True)))
        p = w / w.sum(axis=1, keepdims=True)
        action = (p.cumsum(axis=1)[:, :-1] <= rng.random((runs, 1))).sum(axis=1)
        L[rows, action] += losses[t, action] / p[rows, action]
    return 1000 * (time.perf_counter() - start)
raise RuntimeError(yardstick())  # how a cell can answer the page
"""
CLEAR_CACHES = "[f.cache_clear() for f in list(globals().values()) if hasattr(f, 'cache_clear')]"

WATCH = """
const Real = Worker;
window.Worker = class extends Real {
  constructor(...parts) {
    super(...parts);
    window.worker = this;
    const born = performance.now();
    this.addEventListener("message", () => {
      window.startUp ??= performance.now() - born;
    });
  }
};
window.runCell = (cell) => new Promise((resolve) => {
  worker.addEventListener("message", ({ data }) => data.id === -1 && resolve(data.failure));
  worker.postMessage({ id: -1, request: { verb: "load", cells: [cell] } });
});
"""
TIME_LAB = """(root) => new Promise((resolve) => {
  const start = performance.now();
  let first;
  new MutationObserver(() => { first ??= performance.now() - start; })
    .observe(root.querySelector("[data-figure]"), { childList: true });
  const done = () => {
    const last = performance.now() - start;
    // A running proof is updated in place, so its only frame is its last.
    if (root.dataset.state !== "busy") resolve([first ?? last, last]);
  };
  new MutationObserver(done).observe(root, { attributeFilter: ["data-state"] });
  root.querySelector("[data-reset]").click();
})"""
STOCK_WORKER = """
import { loadPyodide } from "./pyodide.mjs";
const python = await loadPyodide();
await python.loadPackage(new URL("%s", import.meta.url).href);
python.runPython("import numpy");
postMessage("ready");
"""


def opened(browser: Browser, address: str, script: str = "") -> tuple[Page, float]:
    """A page with an empty cache, once its worker has answered, and how long that took."""
    page = browser.new_page(viewport={"width": 1400, "height": 1000})
    page.add_init_script(WATCH + WITHOUT_STORED)
    page.goto(address, wait_until="commit" if not script else "load")
    if script:
        page.evaluate(script)
    ready: Any = page.wait_for_function("window.startUp", polling=250, timeout=120_000).json_value()
    return page, ready


def stock_start(browser: Browser, host: type = UnderSubPath) -> float:
    with tempfile.TemporaryDirectory() as folder, served(folder, host) as address:
        shutil.copytree(MODULES / "pyodide", folder, dirs_exist_ok=True)
        wheel = Path(shutil.copy(numpy_wheel(), folder)).name
        Path(folder, "stock.js").write_text(STOCK_WORKER % wheel)
        Path(folder, "index.html").write_text("<title>Stock</title>")
        page, ready = opened(
            browser, f"{address}/", "void new Worker('stock.js', {type: 'module'})"
        )
        page.close()
        return ready


def time_labs(page: Page) -> None:
    for root in page.locator("[data-lab]").all():
        times = []
        for _ in range(REPEATS):
            page.evaluate("runCell", CLEAR_CACHES)
            yardstick = float(page.evaluate("runCell", YARDSTICK).split(":")[1])
            times.append([yardstick, *root.evaluate(TIME_LAB)])
        yardstick, first, last = map(min, zip(*times, strict=True))
        name = root.get_attribute("data-lab")
        report(f"  {name}: first frame / {yardstick:.0f} ms", first / yardstick, at_most=3)
        report(f"  {name}: last frame / {yardstick:.0f} ms", last / yardstick, at_most=20)


def chosen_chapters() -> list[str]:
    return [
        path.stem
        for path in sorted((ROOT / "chapters").glob("*.ipynb"))
        if any(part in path.stem for part in sys.argv[1:] or [""])
    ]


def main() -> None:
    with sync_playwright() as playwright, served(ROOT / "_build" / "html") as site:
        path = find_chromium() or sys.exit(NO_CHROMIUM)
        browser = playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        stock = median(stock_start(browser) for _ in range(REPEATS))
        print(f"Stock Pyodide loads numpy in {stock:.0f} ms")
        for chapter in chosen_chapters():
            starts = []
            for repeat in range(REPEATS):
                page, ready = opened(browser, f"{site}/chapters/{chapter}.html")
                starts.append(ready)
                if repeat < REPEATS - 1:
                    page.close()
            report(f"{chapter}: worker ready / stock", median(starts) / stock, at_most=0.6)
            time_labs(page)
            page.close()


if __name__ == "__main__":
    main()
