"""Waits that the page itself ends, the moment that their condition holds.

Playwright's own look again only twice a second, and describe the whole page each time that they fail.
"""

from playwright.sync_api import TimeoutError as PlaywrightTimeoutError

PATIENCE_MS = 180_000
_WATCH = """(element, given) => new Promise((done) => {
  const holds = CONDITION;
  const stop = (outcome) => (watcher.disconnect(), done(outcome));
  // An element that has been replaced is looked for again.
  const look = () => (element.isConnected ? holds(element, given) && stop(true) : stop(false));
  const watcher = new MutationObserver(look);
  watcher.observe(document, { attributes: true, childList: true, characterData: true, subtree: true });
  look();
})"""


def wait_until(locator, condition, given=None):
    """`condition` is a JavaScript function of the element and `given`."""
    try:
        locator.wait_for_function(_WATCH.replace("CONDITION", condition), arg=given, timeout=PATIENCE_MS)
    except PlaywrightTimeoutError:
        seen = locator.evaluate_all(
            "all => all.map((each) => each.cloneNode().outerHTML + each.textContent.slice(0, 300))"
        )
        raise AssertionError(f"Never true for {given!r}: {condition}\nThe page has: {seen}") from None
