import gzip
import re

import pytest
from playwright.sync_api import expect

from support.documents import examples
from support.panel import Panel
from untaught.publish.build import build_site
from untaught.publish.downloads import node_modules
from untaught.training.demos import demo_names

DENY_STORAGE = """for (const name of ["localStorage", "sessionStorage", "indexedDB", "caches"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("Denied", "SecurityError"); } });
}"""


def embedded(page, index=0):
    return Panel(page, page.locator("iframe").nth(index).content_frame)


def elements(host, *attributes):
    tags = "".join(f"<untaught-demo {each}></untaught-demo>" for each in attributes)
    return f'<script src="{host.site}embed.js"></script>{tags}'


def test_several_embeds_keep_to_themselves_and_start_only_when_near(blog, host):
    page = blog(
        elements(
            host,
            'demo="agreement" trap="0" heads="2" speed="max"',
            'demo="agreement" seed="5" controls="false" theme="dark" style="margin-top: 3000px"',
        )
    )
    first, second = embedded(page).until("ready"), embedded(page, 1).until_drawn()
    first.shows("parameters", 4692).press("Begin").until("done").shows("ordinary_accuracy", 1)
    assert len(page.workers) == 1

    page.locator("untaught-demo").nth(1).scroll_into_view_if_needed()
    second.until("ready").shows("seed", 5).shows("examples", 0)
    expect(second.root.get_by_role("button")).to_have_text(["Begin"])
    expect(second.frame.locator("html")).to_have_attribute("data-theme", "dark")
    expect(first.frame.locator("html")).to_have_attribute("data-theme", "light")
    page.evaluate("document.body.style.background = '#111'")
    expect(first.frame.locator("html")).to_have_attribute("data-theme", "dark")


def test_an_embed_fits_its_content_and_ignores_strangers(blog, host):
    page = blog(elements(host, 'demo="clockwork"'))
    panel, frame = embedded(page).until("ready"), page.locator("iframe")
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 800})
        panel.figure("circle")
        height = panel.frame.locator("body").evaluate("body => body.offsetHeight")
        expect(frame).to_have_css("height", f"{height}px")

    post = (
        "(_, message) => new Promise(heard => { onmessage = heard; postMessage(message, '*') }).then(() => 0)"
    )
    page.locator("body").evaluate(post, {"untaught": "panel", "height": 5})
    panel.root.evaluate(post, {"untaught": "host", "theme": "dark"})
    expect(frame).to_have_css("height", f"{height}px")
    expect(panel.frame.locator("html")).to_have_attribute("data-theme", "light")


def test_both_copied_snippets_work_when_pasted(visit, blog):
    panel = visit("agreement/#seed=6&step=12", "paused")
    element = panel.copied("Copy embed")
    panel.root.get_by_label("Embed as").select_option("iframe")
    expect(panel.part("snippet")).to_have_value(re.compile("^<iframe"))
    for snippet in (element, panel.part("snippet").input_value()):
        embedded(blog(snippet)).until("paused").shows("seed", 6).shows("examples", 192)


@pytest.mark.parametrize("index", [0, 1])
def test_the_documented_snippets_work(blog, host, index):
    snippet = examples("docs/embedding.md", "html")[index].replace("https://example.org/untaught/", host.site)
    embedded(blog(snippet)).until("ready").press("Step").shows("examples", 16)


def test_a_host_with_wrong_types_a_strict_policy_and_no_storage(blog, new_page, host):
    (policy,) = examples("docs/embedding.md", "http")
    host.untyped, host.headers = (".wasm", ".mjs", ".bin"), dict([" ".join(policy.split()).split(": ", 1)])
    page = new_page()
    page.add_init_script(DENY_STORAGE)
    panel = embedded(blog(elements(host, 'demo="clockwork"'), page)).until("ready").train()
    assert panel.metric("val_loss") < 0.002
    assert panel.download(panel.root.locator("[data-save=png]").first).stat().st_size


def test_a_sandboxed_frame(blog, host):
    host.headers = {"Access-Control-Allow-Origin": "*"}
    page = blog(f'<iframe sandbox="allow-scripts" src="{host.site}embed/agreement/" width=900 height=700>')
    panel = embedded(page).until("ready").set("Trap rate", 0.3).train().shows("trap_accuracy", 1)
    panel.frame.get_by_label("Your own sentence").fill("the doors near the key")
    panel.press("Read it")
    expect(panel.root.locator('[data-role="subject"] .word')).to_have_text("doors")


@pytest.fixture(scope="module")
def alone(site):
    """One demo by itself, built to use the CDN."""
    build_site(site.with_name("alone"), only="agreement")
    return "blog/alone/embed/agreement/"


@pytest.mark.parametrize("cdn", ["working", "refused", "hanging", "tampered"])
def test_d3_comes_from_the_cdn_or_else_the_bundle(new_page, host, alone, cdn):
    d3, cors = (node_modules() / "d3/dist/d3.min.js").read_text(), {"Access-Control-Allow-Origin": "*"}
    answers = {
        "working": lambda route: route.fulfill(body=d3, headers=cors, content_type="text/javascript"),
        "refused": lambda route: route.abort(),
        "hanging": lambda route: None,
        "tampered": lambda route: route.fulfill(body="d3 = 0", headers=cors, content_type="text/javascript"),
    }
    page = new_page(expected=("Failed to load resource", "integrity"))
    page.route("https://cdn.jsdelivr.net/**", answers[cdn])
    page.clock.install(time=0)
    page.clock.pause_at(1)
    page.goto(host.url + alone, wait_until="domcontentloaded")
    if cdn == "hanging":
        page.clock.run_for(1500)
    panel = Panel(page).until_drawn()
    assert any("/d3-" in path for path in host.requests) == (cdn != "working")
    page.clock.resume()
    panel.until("ready")
    page.unroute_all(behavior="ignoreErrors")


@pytest.mark.parametrize("demo", demo_names())
def test_the_first_figure_comes_within_250_kb_and_before_python(new_page, host, site, demo):
    page = new_page()
    page.route("**/worker-*.js", lambda route: None)
    page.goto(f"{host.site}{demo}/index.html")
    Panel(page).until_drawn()
    files = [site.parents[1] / path.lstrip("/") for path in host.requests]
    assert sum(len(gzip.compress(file.read_bytes())) for file in files) < 250_000
    page.unroute_all(behavior="ignoreErrors")


def test_a_second_demo_downloads_no_runtime(visit, host):
    panel = visit("agreement/")
    host.requests.clear()
    panel.page.get_by_role("navigation").get_by_role("link", name="Clockwork").click()
    panel.shows("parameters", 100224).until("ready")
    assert not [path for path in host.requests if path.endswith(".bin") or "glue" in path]
