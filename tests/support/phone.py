"""A page as a phone, and a finger on it. Playwright's own needs a new profile, and so a new Python."""


class Phone:
    def __init__(self, page, height):
        page.set_viewport_size({"width": 360, "height": height})
        self.page, self.chromium = page, page.context.new_cdp_session(page)
        screen = {"width": 360, "height": height, "deviceScaleFactor": 1, "mobile": True}
        self.chromium.send("Emulation.setDeviceMetricsOverride", screen)
        self.chromium.send("Emulation.setTouchEmulationEnabled", {"enabled": True})

    def open(self, address):
        self.page.goto(address)
        assert self.page.evaluate("matchMedia('(pointer: coarse) and (hover: none)').matches")
        return self.page

    def centre(self, target):
        """Returns how far down the page that is."""
        return target.evaluate("element => (element.scrollIntoView({block: 'center'}), scrollY)")

    def touch(self, target, across=0.5, rises=()):
        """A tap, at a share of the target's width; or a swipe from there, through so many pixels up."""
        self.centre(target)
        box = target.bounding_box()
        x, y = box["x"] + across * box["width"], box["y"] + box["height"] / 2
        for kind, rise in [("touchStart", 0), *(("touchMove", each) for each in rises)]:
            self._send(kind, {"x": x, "y": y - rise})
        self._send("touchEnd")

    def _send(self, kind, *points):
        self.chromium.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": list(points)})
