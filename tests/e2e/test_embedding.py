import gzip
import re

import pytest
from playwright.sync_api import expect

import untaught
from support.documents import examples
from support.panel import Panel, same_weights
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
        ),
        cold=True,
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
    page = new_page(cold=True)
    page.add_init_script(DENY_STORAGE)
    panel = embedded(blog(elements(host, 'demo="clockwork"'), page)).until("ready").train()
    assert [path for path in host.downloads if "interpreter" in path]
    assert panel.metric("val_loss") < 0.002
    assert panel.download(panel.tool("baselines", "PNG")).stat().st_size


def test_a_sandboxed_frame_under_the_documented_policy(blog, host):
    (policy,) = examples("docs/embedding.md", "http")
    policy = policy.replace("'wasm-unsafe-eval'", "'wasm-unsafe-eval' data:")
    host.headers = dict([" ".join(policy.split()).split(": ", 1)]) | {"Access-Control-Allow-Origin": "*"}
    page = blog(
        f'<iframe sandbox="allow-scripts" src="{host.site}embed/agreement/" width=900 height=700>', cold=True
    )
    panel = embedded(page).until("ready").set("Trap rate", 0.3).train().shows("trap_accuracy", 1)
    panel.frame.get_by_label("Your own sentence").fill("the doors near the key")
    panel.press("Read it")
    expect(panel.root.locator('[data-role="subject"] .word')).to_have_text("doors")


@pytest.mark.parametrize("demo", demo_names())
def test_the_first_figure_comes_within_250_kb_and_before_python(new_page, host, site, demo):
    page = new_page(cold=True)
    page.route("**/worker-*.js", lambda route: route.fulfill(body="", content_type="text/javascript"))
    page.goto(f"{host.site}{demo}/index.html")
    Panel(page).until_drawn()
    files = [site.parents[1] / path.lstrip("/") for path in host.requests if "woff2" not in path]
    assert {".html", ".css", ".js"} <= {file.suffix for file in files}  # and so none came from a cache
    assert sum(len(gzip.compress(file.read_bytes())) for file in files) < 250_000


def test_the_first_figure_needs_no_script(new_page, host):
    page = new_page(java_script_enabled=False)
    for name in ("", *(f"{demo}/" for demo in demo_names())):
        page.goto(host.site + name)
        expect(page.locator("#panel .chart svg path").first).to_be_attached()


def test_a_second_demo_downloads_no_runtime(visit, host):
    panel = visit("agreement/", cold=True)
    assert [path for path in host.downloads if "interpreter" in path]
    host.requests.clear()
    host.downloads.clear()
    panel.page.get_by_role("navigation").get_by_role("link", name="Clockwork").click()
    panel.shows("parameters", 100224).until("ready")
    assert not [path for path in host.requests if path.endswith(".bin")]
    # A browser may ask whether an imported script has changed, the sooner the newer the file is.
    assert "/blog/untaught/clockwork/" in host.downloads
    assert not [path for path in host.downloads if "glue" in path]


def test_a_policy_that_forbids_webassembly_is_named(visit, host):
    host.headers = {"Content-Security-Policy": "script-src 'self'"}
    panel = visit("embed/agreement/", "error", cold=True, expected=["WebAssembly", "Content Security Policy"])
    expect(panel.part("status")).to_contain_text("wasm-unsafe-eval")


def test_bad_attributes_are_named_and_ordinary_ones_pass(blog, host):
    page = blog(elements(host, 'demo="agreement" theme="pink" width="100%"', 'demo="chess"'))
    expect(embedded(page).until("ready").part("notice")).to_have_text(
        "theme must be light or dark, not “pink”."
    )
    expect(page.get_by_role("alert")).to_contain_text("“chess” is not among the demos built")


def test_a_copied_figure_trains_alone_and_src_opens_the_authors_model(visit, blog, host, site):
    panel = visit("dice/#seed=3&step=4", "paused")
    panel.tool("lens", "Copy embed").click()
    expect(snippet := panel.figure("lens").locator("[data-part=snippet]")).to_be_visible()
    alone = embedded(blog(snippet.input_value())).until("paused")
    assert alone.bars("lens", "guess") == panel.bars("lens", "guess")
    expect(alone.frame.locator("[data-drawing]")).to_have_count(1)

    native = untaught.Run("agreement", seed=8).train(40)
    native.save(site.parent / "mine.npz")
    hosted = embedded(blog(elements(host, f'demo="agreement" src="{host.url}blog/mine.npz"')))
    assert same_weights(hosted.until("paused").saved_run(), native)


def test_a_bad_src_troubles_no_other_embed_and_hidden_hides(blog, host):
    page = blog(elements(host, 'demo="agreement" src="https://" hidden', 'demo="agreement" seed="5"'))
    embedded(page, 1).until("ready").shows("seed", 5)
    expect(first := page.locator("untaught-demo").first).to_be_hidden()
    first.evaluate("element => element.hidden = false")
    expect(embedded(page).root).to_contain_text("could not be opened")


def test_charts_do_not_wait_for_their_typeface_and_are_drawn_again_for_it_alone(new_page, host):
    page, held = new_page(cold=True), []
    page.route("**/worker-*.js", lambda route: route.fulfill(body="", content_type="text/javascript"))
    page.route("**/inter-*.woff2", held.append)
    page.goto(f"{host.site}agreement/", wait_until="domcontentloaded")
    mark = Panel(page).until_drawn().root.locator(".chart svg text").first
    early = mark.element_handle()
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    page.wait_for_function("mark => !mark.isConnected && document.fonts.status === 'loaded'", arg=early)
    assert mark.evaluate("mark => (document.fonts.dispatchEvent(new Event('loadingdone')), mark.isConnected)")
