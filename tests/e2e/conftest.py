import shutil
from contextlib import ExitStack
from itertools import count

import pytest

from support.chromium import LAUNCH
from support.host import hosting
from support.lender import Lender
from support.panel import Panel
from support.waiting import PATIENCE_MS

LAPTOP = {"width": 1280, "height": 800}


@pytest.fixture(scope="session")
def browser_type_launch_args():
    # Drawing the browser's own windows and emulating a GPU both slow the suite. So does optimising the
    # scripts of pages that last a few seconds; WebAssembly is optimised as ever.
    return {
        "executable_path": shutil.which("chromium-headless-shell") or LAUNCH["executable_path"],
        "args": [*LAUNCH["args"], "--disable-gpu", "--js-flags=--no-maglev --no-turbofan"],
    }


@pytest.fixture(scope="session")
def lasting_host(site):
    with hosting(site.parents[1]) as host:
        host.site = f"{host.url}blog/untaught/"
        yield host


@pytest.fixture
def host(lasting_host):
    """A plain static server. `host.site` is the address of the site on it."""
    vars(lasting_host).update(requests=[], downloads=[], posts=[], intercept=None, headers={}, untyped=())
    return lasting_host


def new_profile(browser, **options):
    context = browser.new_context(viewport=LAPTOP, reduced_motion="reduce", **options)
    context.set_default_timeout(PATIENCE_MS)
    return context


@pytest.fixture(scope="session")
def lender(browser, lasting_host):
    with new_profile(browser) as context:
        yield Lender(context, lasting_host.url, f"{lasting_host.site}glossary/")


@pytest.fixture
def new_page(browser, lender):
    """Makes pages. A console error fails the test, unless it is one that was `expected`.

    A `cold` page starts its own Python. So does one with `options`, which gets a profile of its own.
    """
    errors = []
    with ExitStack() as cleanups:
        cleanups.callback(lender.close_pages)

        def make(expected=(), viewport=LAPTOP, cold=False, **options):
            if options:
                page = cleanups.enter_context(new_profile(browser, **options)).new_page()
            else:
                page = lender.new_page(cold)

            def hear(message):
                if message.type == "error" and not any(text in message.text for text in expected):
                    errors.append(message.text)

            def hear_crash(failure):
                errors.append(failure.error.stack)

            page.set_viewport_size(viewport)
            for event, listener in {"console": hear, "weberror": hear_crash}.items():
                page.context.on(event, listener)
                cleanups.callback(page.context.remove_listener, event, listener)
            return page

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
    numbers = count()
    with hosting(tmp_path) as other:

        def publish(body, page=None, cold=False):
            head = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">'
            # A new name each time: a file rewritten within a second is answered with "not modified".
            (file := tmp_path / f"post-{next(numbers)}.html").write_text(head + body, "utf-8")
            page = page or new_page(cold=cold)
            page.goto(other.url.replace("127.0.0.1", "localhost") + file.name)
            return page

        yield publish
