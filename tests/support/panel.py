"""A panel, worked as a reader would work it."""

import time
from pathlib import Path

from playwright.sync_api import expect

import untaught

from .waiting import PATIENCE_MS, wait_until

MOST_DOWNLOADS_A_SECOND = 9  # Chromium silently drops a page's eleventh
expect.set_options(timeout=60_000)
IS_SAFE = "() => dispatchEvent(new Event('beforeunload', { cancelable: true }))"
_IS_SHOWN_AS = "(element, selector) => element.matches(selector) && element.checkVisibility()"
_BRING_INTO_VIEW = """async (figure) => {
  figure.closest("details")?.setAttribute("open", "");
  figure.scrollIntoViewIfNeeded();
  await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  return figure.checkVisibility();
}"""
_QUICKEN_THE_CLOCK = """() => {
  const now = performance.now.bind(performance);
  performance.now = () => 4 * now();
}"""
_IS_UP_TO_DATE = """(figure) => figure.ariaBusy !== "true"
  && !document.querySelector('[data-demo][data-waiting]:not([data-state="loading"])')"""
# A dear figure is not worked out until it is seen, and which are dear depends on the machine.
_LOOK_AT_EACH_BUSY_FIGURE = """async (root, patience) => {
  const [top, deadline, unfolded] = [scrollY, performance.now() + patience, new Set()];
  const busy = () => document.querySelector('[aria-busy="true"]');
  while (busy() && performance.now() < deadline) {
    const fold = busy().closest("details:not([open])");
    if (fold) unfolded.add(Object.assign(fold, { open: true }));
    busy().scrollIntoView({ behavior: "instant" });
    await new Promise((resume) => setTimeout(resume, 50));
  }
  for (const fold of unfolded) fold.open = false;
  scrollTo({ top, behavior: "instant" });
}"""


class Panel:
    def __init__(self, page, frame=None):
        self.page, self.frame = page, frame or page
        self.root = self.frame.locator("[data-demo]")
        self._downloaded_at = []

    def until(self, state):
        """Wait for a state, with no command still on its way to Python."""
        wait_until(self.root, _IS_SHOWN_AS, f'[data-state="{state}"]:not([data-waiting])')
        return self

    def until_drawn(self):
        self.root.locator(".chart svg:not(.poster)").first.wait_for()
        return self

    def button(self, name):
        """By its accessible name. Working out the role of all else on a page takes longer than a press."""
        likely = f'//*[self::button or @role="button"][normalize-space()="{name}" or @aria-label="{name}"]'
        return self.frame.locator(f"xpath={likely}/..").get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()
        return self

    def set(self, label, value):
        control = self.frame.get_by_label(label, exact=True)
        if control.evaluate("control => control.tagName") == "SELECT":
            control.select_option(str(value))
        else:
            control.fill(str(value))
        return self

    def with_quick_clock(self):
        """A paced run is still paced, by a clock that goes four times as fast."""
        self.root.evaluate(_QUICKEN_THE_CLOCK)
        return self

    def train(self):
        return self.set("Speed", "max").press("Begin").until("done")

    def open(self, run, name="run.npz"):
        """For a test that needs a trained run, and is not about training it."""
        self.part("run-file").set_input_files({"name": name, "mimeType": "", "buffer": run.to_bytes(False)})
        self.shows("examples", run.step * run.curriculum.batch_size).page.wait_for_function(IS_SAFE)
        return self

    def readout(self, name):
        return self.root.locator(f'[data-metric="{name}"]')

    def metric(self, name):
        return float(self.readout(name).get_attribute("data-value"))

    def shows(self, name, value):
        wait_until(self.readout(name), "(readout, value) => readout.dataset.value === value", str(value))
        return self

    def part(self, name):
        return self.root.locator(f'[data-part="{name}"]:not(.copied *)')

    def figure(self, name):
        """Scrolled into view, and up to date."""
        figure = self.frame.locator(f'[data-figure="{name}"]').first
        figure.wait_for_function(_BRING_INTO_VIEW)
        wait_until(figure, _IS_UP_TO_DATE)
        return figure

    def settled(self):
        """With every figure on the page up to date, and none failed."""
        self.root.evaluate(_LOOK_AT_EACH_BUSY_FIGURE, PATIENCE_MS)
        expect(self.frame.locator('[aria-busy="true"]')).to_have_count(0)
        assert self.frame.locator(".failure:not(:empty)").all_inner_texts() == []
        return self

    def tool(self, figure, label):
        """One of the buttons that a figure keeps out of the way until it is pointed at."""
        head = self.figure(figure).locator(".figure-head").first
        head.hover()
        return head.get_by_text(label, exact=True)

    def verdict(self, figure):
        return self.figure(figure).locator('[data-part="verdict"]').first.inner_text()

    def values(self, figure, selector, key):
        """The numbers that a figure's marks carry, by the mark's `data-<key>`."""
        marks = self.figure(figure).locator(f"{selector} [data-{key}]")
        pairs = marks.evaluate_all("(all, key) => all.map(m => [m.dataset[key], +m.dataset.value])", key)
        return dict(pairs)

    def bars(self, figure, part="chart"):
        return self.values(figure, f'[data-part="{part}"]', "bar")

    def cells(self, figure, part="chart"):
        found = self.values(figure, f'[data-part="{part}"]', "cell")
        rows = {}
        for place, value in found.items():
            rows.setdefault(place.split(",")[0], []).append(value)
        return list(rows.values())

    def curve(self, figure, series):
        """The points of a drawn line, in pixels."""
        path = self.figure(figure).locator(f'[data-series="{series}"] path').get_attribute("d")
        return [tuple(map(float, point.split(","))) for point in path.strip("MZ").split("L")]

    def job(self, figure):
        """Start a figure's long job and wait for its end."""
        self.figure(figure).locator('[data-part="job"]').click()
        status = self.frame.locator(f'[data-figure="{figure}"] [data-part="job-status"]')
        wait_until(status, "(status) => status.textContent.includes('Done')")

    def history(self):
        """Its entries, with the list left open."""
        self.press("History")
        dialog = self.frame.get_by_role("dialog", name="History")
        expect(dialog).not_to_contain_text("Waiting")
        return dialog.get_by_role("listitem")

    def bring_back(self, name):
        self.history().filter(has_text=name).first.get_by_role("button", name="Open").click()
        expect(self.frame.get_by_role("dialog")).to_be_hidden()
        return self

    def download(self, button):
        if len(self._downloaded_at) >= MOST_DOWNLOADS_A_SECOND:
            since = time.monotonic() - self._downloaded_at[-MOST_DOWNLOADS_A_SECOND]
            self.page.wait_for_timeout(1000 * max(1.1 - since, 0))
        with self.page.expect_download() as started:
            (self.button(button) if isinstance(button, str) else button).click()
        self._downloaded_at.append(time.monotonic())
        return Path(started.value.path())

    def saved_run(self):
        return untaught.load(self.download("Save run"))

    def copied(self, button):
        self.press(button)
        wait_until(self.root, _IS_SHOWN_AS, ":not([data-waiting])")
        expect(self.part("snippet")).to_be_visible()
        return self.part("snippet").input_value()


def same_weights(one, other):
    mine, theirs = one.model.weights, other.model.weights
    return mine.keys() == theirs.keys() and all(mine[n].tobytes() == theirs[n].tobytes() for n in mine)
