"""Off the default path, labels stay true and ordinary input is taken as it is meant."""

import json
from itertools import combinations

import pytest
from playwright.sync_api import expect

from support.panel import Panel
from untaught.publish.assets import bundle
from untaught.publish.build import build_site
from untaught.publish.downloads import node_modules


def test_an_earlier_curve_is_labelled_with_the_rate_that_it_was_trained_at(visit):
    panel = visit("agreement/").train()
    for rate in (0, 0.15):
        panel.set("Trap rate", rate).press("train a fresh model")
        expect(panel.button("train a fresh model")).to_be_hidden()
        panel.until("done")
    labels = panel.figure("accuracy").locator("svg text").all_text_contents()
    assert {label for label in labels if label.startswith("trap ") and "%" in label} == {
        "trap 50%",
        "trap 0%",
    }


def test_the_first_panel_is_washed_out_only_if_the_link_asks_for_another_run(new_page, host):
    page = new_page(cold=True)
    page.route("**/interpreter-*.bin", lambda route: None)
    for path, washed_out in (("dice/", 0), ("agreement/", 0), ("clockwork/#seed=2", 2)):
        page.goto(host.site + path)
        expect(Panel(page).until_drawn().root.locator(".main > [data-outdated]")).to_have_count(washed_out)


def test_a_double_click_takes_one_turn(visit):
    panel = visit("agreement/")
    panel.figure("slip").get_by_role("button", name="is", exact=True).dblclick()
    assert panel.verdict("slip").startswith("2 of 4")


def test_on_a_phone_a_typed_sentence_is_answered_beside_its_box(visit):
    panel = visit("agreement/#step=300", "done", viewport={"width": 360, "height": 640})
    box = panel.root.get_by_label("Your own sentence")
    box.fill("The keys near the box.")
    box.press("Enter")
    answer = panel.figure("typing").locator("[data-part=verdict]")
    expect(answer).to_contain_text("“are”")
    assert 0 < answer.bounding_box()["y"] - box.bounding_box()["y"] < 200


@pytest.mark.parametrize("width", [360, 720, 900])
def test_no_seats_overlap(visit, width):
    panel = visit("embed/dice/", viewport={"width": width, "height": 800})
    seats = [chip.bounding_box() for chip in panel.figure("play").locator(".chip").all()]
    for one, other in combinations(seats, 2):
        gaps = (
            abs(one[at] + one[size] / 2 - other[at] - other[size] / 2) - (one[size] + other[size]) / 2
            for at, size in (("x", "width"), ("y", "height"))
        )
        assert max(gaps) > -4  # their corners are round


def test_every_chart_has_a_name(new_page, host):
    page = new_page()
    page.goto(f"{host.site}rule/")
    page.locator("[data-figure=rewrite] svg").first.wait_for()
    names = page.locator("svg[role=img]").evaluate_all("all => all.map(each => each.ariaLabel)")
    assert all(name and name.strip() for name in names)


def test_a_link_from_the_teachers_page_leads_to_the_article(visit, host):
    assert visit("teach/").copied("Copy link").startswith(f"{host.site}agreement/#")


def test_a_letter_model_is_given_a_final_space(visit):
    panel = visit("workshop/#steps=50&width=16&tokens=letters").press("Your text")
    panel.part("pasted").fill("".join(f"a cat {n}\n" for n in range(9)))
    panel.press("Use this")
    expect(panel.part("summary")).to_contain_text("by letters")
    panel.figure("learned").get_by_label("The start of a sentence").fill("a cat ")
    panel.page.keyboard.press("Enter")
    expect(panel.figure("heads").locator(".word").last).to_have_text("␣")


TWO_PANELS = """import { Python } from "untaught/runtime/client.js";
import { curvesFigure } from "untaught/kit/curves.js";
import { RunEngine } from "untaught/shell/run-engine.js";
import { Runs } from "untaught/shell/runs.js";
import { attach, readPage } from "untaught/shell/start.js";
const page = readPage(), python = new Python(page.runtime, {}), panel = document.querySelector("#panel");
for (const seed of [3, 4]) {
  const root = document.createElement("div");
  [root.id, root.innerHTML] = [`run-${seed}`, panel.outerHTML];
  document.body.append(root);
  const soon = (task) => setTimeout(task);
  const transport = { session: root.id, start: () => python, isHidden: () => false, soon };
  const runs = new Runs(new RunEngine(page, transport));
  runs.open(new URLSearchParams({ seed }));
  const drawings = new Proxy({}, { get: (_, name) => (name.endsWith("accuracy") ? curvesFigure : () => {}) });
  attach(root, runs, drawings).then(() => runs.engine.connect());
}
panel.remove();"""


def test_two_runs_of_one_demo_share_a_page_and_a_python(new_page, host):
    page = new_page()
    page.route(
        "**/agreement-*.js",
        lambda route: route.fulfill(body=bundle(TWO_PANELS), content_type="text/javascript"),
    )
    page.goto(f"{host.site}agreement/")
    left, right = (Panel(page, page.locator(f"#run-{seed}")).until("ready") for seed in (3, 4))
    left.train().shows("seed", 3)
    right.press("Step").shows("examples", 16).shows("seed", 4)
    assert (len(left.curve("accuracy", "trap_accuracy")), left.metric("examples")) == (61, 4800)


@pytest.fixture(scope="module")
def online(site):
    build_site(site.parent / "online", only="clockwork")
    return "blog/online/clockwork/"


@pytest.mark.parametrize("cdn", ["answers", "is blocked", "hangs", "is tampered with"])
def test_d3_comes_from_its_cdn_or_else_from_the_site(new_page, host, online, cdn):
    page, asked = new_page(cold=True, expected=["Failed to load resource", "integrity"]), []
    library = (node_modules() / "d3/dist/d3.min.js").read_bytes()

    def answer(route):
        asked.append(route.request.all_headers() if cdn == "answers" else {})
        if cdn == "is blocked":
            route.abort()
        elif cdn != "hangs":
            body = library + b";" * (cdn != "answers")
            route.fulfill(
                body=body, content_type="text/javascript", headers={"Access-Control-Allow-Origin": "*"}
            )

    page.route("https://cdn.jsdelivr.net/**", answer)
    page.goto(host.url + online, wait_until="domcontentloaded")
    Panel(page).until_drawn()
    assert len(asked) == 1
    assert "referer" not in asked[0]
    if cdn == "answers":
        page.wait_for_function(
            "version => d3.version === version",
            arg=json.loads((node_modules() / "d3/package.json").read_bytes())["version"],
        )
    else:
        assert page.evaluate("d3.version") is None
