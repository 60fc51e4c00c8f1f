"""The whole dice run on the real page, with its measuring and drawing."""

from statistics import median

from tests.bench.stage import Figure
from untaught.publish.build import build_site

TURNS = 3
_TIME_UNTIL_DONE = """button => new Promise(resolve => {
  const root = button.closest("[data-demo]"), start = performance.now();
  new MutationObserver(() => {
    if (["done", "error"].includes(root.dataset.state)) resolve((performance.now() - start) / 1000);
  }).observe(root, {attributeFilter: ["data-state"]});
  button.click();
})"""


def _run(stage):
    with stage.page("site/dice/#speed=max") as page:
        root = page.locator("[data-demo]").first
        root.scroll_into_view_if_needed()
        page.wait_for_selector('[data-demo][data-state="ready"]', timeout=120_000)
        begin = root.get_by_role("button", name="Begin", exact=True).first
        begin.scroll_into_view_if_needed()
        seconds = begin.evaluate(_TIME_UNTIL_DONE)
        if root.get_attribute("data-state") != "done":
            raise SystemExit("The live dice run ended in an error.")
        return seconds, float(root.locator('[data-metric="examples"]').first.get_attribute("data-value"))


def measure(stage):
    build_site(stage.folder / "site", offline=True, only="dice")
    seconds, rounds = map(median, zip(*(_run(stage) for _ in range(TURNS)), strict=True))
    yield Figure("Live dice run, on the page", rounds / seconds, "rounds/s", "≥ jax-js")
    yield Figure("Live dice run, from Begin to done", seconds, "s", "< 10")
