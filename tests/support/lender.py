"""Starting Python is most of a short browser test, so pages can borrow a real worker that has started.

Its pages all share one process, where even a worker that starts afresh finds the interpreter compiled.
"""

from pathlib import Path

_BORROW = """try {
  const { Loan } = top.opener;
  window.Worker = function (url) { return new Loan(new URL(url, location).href, document); };
} catch {} // a page of another origin"""


class Lender:
    def __init__(self, context, origin, plain_page):
        self.context, self.origin = context, origin.rstrip("/")
        self.page = context.new_page()
        self.page.goto(plain_page)
        self.page.add_script_tag(path=Path(__file__).with_name("lender.js"))
        self.chromium = context.new_cdp_session(self.page)
        self._has_opened_cold = False

    def new_page(self, cold):
        """With nothing kept on the device, as in a fresh profile. A `cold` one downloads its own Python."""
        self.chromium.send("Storage.clearDataForOrigin", {"origin": self.origin, "storageTypes": "all"})
        # What a cold page fetched may have been spoilt on purpose.
        if cold or self._has_opened_cold:
            self.chromium.send("Network.clearBrowserCache")
        self._has_opened_cold = cold
        with self.page.expect_popup() as opened:
            self.page.evaluate("void open()")
        if not cold:
            opened.value.add_init_script(_BORROW)
        return opened.value

    def close_pages(self):
        for page in self.context.pages:
            if page is not self.page:
                page.close()
