"""Starting Python is most of a short browser test, so pages can borrow a real worker that has started."""

from pathlib import Path

_BORROW = """try {
  const { Loan } = top.opener;
  window.Worker = function (url) { return new Loan(new URL(url, location).href, document); };
} catch {} // the lender itself, or a page of another origin"""


class Lender:
    def __init__(self, context, origin, plain_page):
        self.context, self.origin = context, origin.rstrip("/")
        context.add_init_script(_BORROW)
        self.page = context.new_page()
        self.page.goto(plain_page)
        self.page.add_script_tag(path=Path(__file__).with_name("lender.js"))
        self.chromium = context.new_cdp_session(self.page)

    def new_page(self):
        """With nothing kept on the device, as in a fresh profile."""
        self.chromium.send("Storage.clearDataForOrigin", {"origin": self.origin, "storageTypes": "all"})
        with self.page.expect_popup() as opened:
            self.page.evaluate("void open()")
        return opened.value

    def close_pages(self):
        for page in self.context.pages:
            if page is not self.page:
                page.close()
