"""Retake the pictures of the index, the link previews and the README: `python -m tests.pictures`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from tests.support.chromium import LAUNCH
from tests.support.host import hosting
from tests.support.panel import Panel
from untaught.publish.build import build_site
from untaught.publish.places import SITE

WIDTH, HEIGHT, SCALE = 800, 420, 1.5
SHOTS = {
    "agreement": ("#step=300", ".panel > .columns"),
    "clockwork": ("#step=300", "[data-figure=stream] .columns"),
    "dice": ("#step=400", "[data-figure=sheet] .columns"),
    "noisy-dice": ("#noise=0.25&step=400", ".panel > .columns"),
    "workshop": ("#step=400", ".world"),
    "python": ("", "[data-cell] >> nth=3"),
}
CLEAN = ".save, .remote { visibility: hidden } .toolbar { display: none }"


def take(page, name, target):
    page.locator(target).evaluate("element => scrollBy(0, element.getBoundingClientRect().top - 14)")
    page.wait_for_timeout(1000)
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme)
        page.screenshot(path=SITE / f"pictures/{name}-{theme}.png", style=CLEAN)


def main():
    with TemporaryDirectory() as folder, hosting(folder) as host, sync_playwright() as playwright:
        build_site(Path(folder), offline=True)
        browser = playwright.chromium.launch(**LAUNCH)
        for name, (link, target) in SHOTS.items():
            size = {"width": WIDTH, "height": HEIGHT}
            page = browser.new_page(viewport=size, device_scale_factor=SCALE, reduced_motion="reduce")
            page.goto(f"{host.url}{name}/{link}")
            if link:
                Panel(page).until("done")
            else:
                page.wait_for_selector("[data-cell=ready]")
            take(page, name, target)
            page.close()


if __name__ == "__main__":
    main()
