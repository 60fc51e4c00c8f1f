"""Whole runs and long jobs on the real pages, with their measuring and drawing."""

from contextlib import contextmanager
from statistics import median

from tests.bench.stage import Figure
from tests.support.panel import Panel
from untaught.publish.build import build_site

TURNS, CLASS = 3, 30
READING_MS = 5000  # spent looking at a figure before its button is pressed
SLOW_LINE = {"offline": False, "latency": 40, "downloadThroughput": 1.5e6 / 8, "uploadThroughput": -1}
_TIME_UNTIL_DONE = """button => new Promise(resolve => {
  const root = button.closest("[data-demo]"), start = performance.now();
  new MutationObserver(() => {
    if (["done", "error"].includes(root.dataset.state)) resolve((performance.now() - start) / 1000);
  }).observe(root, {attributeFilter: ["data-state"]});
  button.click();
})"""
_TIME_OF_JOB = """button => new Promise((resolve, reject) => {
  const status = button.closest("[data-figure]").querySelector("[data-part=job-status]");
  const bar = button.closest("[data-figure]").querySelector("[data-part=job-progress]");
  const start = performance.now();
  new MutationObserver(() => {
    if (!bar.hidden) return;
    if (status.textContent.includes("Done")) resolve((performance.now() - start) / 1000);
    else reject(status.textContent);
  }).observe(bar, {attributeFilter: ["hidden"]});
  button.click();
})"""
_ONE_CORE = "Object.defineProperty(Navigator.prototype, 'hardwareConcurrency', {value: 1})"


@contextmanager
def _panel(stage, article):
    with stage.page(f"site/{article}/#speed=max") as page:
        yield Panel(page).until("ready").settled()


def _run(stage, article, in_view):
    with _panel(stage, article) as panel:
        panel.figure(in_view)
        seconds = panel.root.locator("[data-action=play]").evaluate(_TIME_UNTIL_DONE)
        if panel.root.get_attribute("data-state") != "done":
            raise SystemExit(f"The live {article} run ended in an error.")
        return seconds


def _job(panel, figure, reading_ms=READING_MS):
    box = panel.figure(figure)
    box.locator("[data-part=job]").scroll_into_view_if_needed()
    panel.page.wait_for_timeout(reading_ms)
    return box.locator("[data-part=job]").evaluate(_TIME_OF_JOB)


def _hunt(stage):
    with _panel(stage, "rule") as panel:
        return _job(panel.train().settled(), "hunt")


def _many_runs(stage, article, figure, alone, reading_ms=READING_MS):
    with _panel(stage, article) as panel:
        if alone:
            panel.page.evaluate(_ONE_CORE)
        if figure == "overlay":
            links = (f"{stage.url}agreement/#v=2&seed={seed}&step=300" for seed in range(CLASS))
            panel.figure(figure).locator("textarea").first.fill("\n".join(links))
        return _job(panel, figure, reading_ms)


def _slow_start(stage):
    with stage.page() as page:
        page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", SLOW_LINE)
        page.goto(f"{stage.url}site/agreement/", wait_until="commit")
        for name, mark in {"the text": "h1", "the first figure": "#panel .chart svg"}.items():
            page.wait_for_selector(mark)
            yield Figure(f"At 1.5 Mbit/s: {name}", page.evaluate("performance.now()") / 1000, "s")
        Panel(page).until("ready")
        yield Figure("At 1.5 Mbit/s: Python", page.evaluate("performance.now()") / 1000, "s")


def measure(stage):
    build_site(stage.folder / "site")
    runs = [("dice", "play"), ("dice", "machine"), ("grammar", "sentence"), ("induction", "examples")]
    turns = [[_run(stage, *run) for run in runs] for _ in range(TURNS)]
    dice, machine, grammar, induction = map(median, zip(*turns, strict=True))
    yield Figure("Live dice run, on the page", 3200 / dice, "rounds/s", "≥ jax-js")
    yield Figure("Live dice run, from Begin to done", dice, "s", "< 10")
    yield Figure("The same, with the machine in view", machine / dice, "dice runs", "≤ 1.15")
    yield Figure("Live grammar run", grammar / dice, "dice runs", "≤ 1.5")
    yield Figure("Live induction run", induction / dice, "dice runs", "≤ 1.5")
    yield Figure("The hunt", median(_hunt(stage) for _ in range(TURNS)) / dice, "dice runs", "≤ 0.5")
    seeds, seeds_alone, overlay, overlay_alone = (
        median(_many_runs(stage, *job, alone) for _ in range(TURNS))
        for job in (("agreement", "seeds"), ("teach", "overlay"))
        for alone in (False, True)
    )
    yield Figure("Twenty agreement seeds", seeds / dice, "dice runs", "≤ 0.4")
    at_once = _many_runs(stage, "agreement", "seeds", False, reading_ms=0)
    yield Figure("The same, pressed at first sight", at_once / dice, "dice runs")
    yield Figure("Twenty seeds: all cores against one", seeds_alone / seeds, "×", "≥ 1.6")
    yield Figure("Thirty links overlaid, against twenty seeds", overlay / seeds, "×", "≤ 2")
    yield Figure("Thirty links: all cores against one", overlay_alone / overlay, "×", "≥ 1.6")
    yield from _slow_start(stage)
