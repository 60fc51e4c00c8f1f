import shutil
from contextlib import ExitStack

import pytest

from support.chromium import LAUNCH
from support.host import hosting
from support.panel import PATIENCE_MS, Panel


@pytest.fixture(scope="session")
def browser_type_launch_args():
    # Drawing the browser's own windows and emulating a GPU both slow the suite. So does optimising
    # most of the interpreter in every short-lived page, so only the hottest code is optimised.
    return {
        "executable_path": shutil.which("chromium-headless-shell") or LAUNCH["executable_path"],
        "args": [*LAUNCH["args"], "--disable-gpu", "--js-flags=--wasm-tiering-budget=400000000"],
    }


@pytest.fixture
def host(site):
    """A plain static server. `host.site` is the address of the site on it."""
    with hosting(site.parents[1]) as host:
        host.site = f"{host.url}blog/untaught/"
        yield host


@pytest.fixture
def new_page(browser):
    """Makes pages in fresh profiles. A console error fails the test, unless it is one that was `expected`."""
    errors = []
    with ExitStack() as contexts:

        def make(expected=(), width=1280, **options):
            options = {"viewport": {"width": width, "height": 800}, "reduced_motion": "reduce"} | options
            context = contexts.enter_context(browser.new_context(**options))
            context.set_default_timeout(PATIENCE_MS)

            def hear(message):
                if message.type == "error" and not any(text in message.text for text in expected):
                    errors.append(message.text)

            context.on("console", hear)
            context.on("weberror", lambda failure: errors.append(failure.error.stack))
            return context.new_page()

        yield make
    assert not errors


@pytest.fixture
def visit(new_page, host):
    """Opens a page of the site, or a whole address, and waits for its panel to reach a state."""

    def open_panel(path, state="ready", **options):
        page = new_page(**options)
        page.goto(path if "://" in path else host.site + path)
        return Panel(page).until(state)

    return open_panel


@pytest.fixture
def blog(new_page, tmp_path):
    """Opens a page with the given body on another origin."""
    with hosting(tmp_path) as other:

        def publish(body, page=None):
            head = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">'
            (tmp_path / "index.html").write_text(head + body, "utf-8")
            page = page or new_page()
            page.goto(other.url.replace("127.0.0.1", "localhost"))
            return page

        yield publish
