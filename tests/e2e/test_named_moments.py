"""A figure shows the moment that it names, wherever it is shown; and the text fits the run on show."""

import re
from contextlib import suppress

import pytest
from playwright.sync_api import TimeoutError, expect

import untaught
from support import library
from support.panel import Panel
from untaught.publish.articles import our_articles

WHAT_IT_SAYS = """(figure) => [".figure-title", ".source", "[data-part=verdict]"]
  .map((each) => figure.querySelector(each)?.textContent)"""
EMBEDDABLE = [each for each in our_articles() if each.subject and not each.reference]


@pytest.mark.parametrize("article", EMBEDDABLE, ids=lambda article: article.name)
def test_every_figures_embed_is_that_figure(visit, host, article):
    panel = visit(f"{article.name}/", "stored" if article.model else "ready").settled()
    copied = []
    for figure in panel.page.locator("[data-drawing]:has(> .figure-head [data-tool=embed])").all():
        figure.locator("[data-tool=embed]").dispatch_event("click")
        expect(snippet := figure.locator("[data-part=snippet]")).to_have_value(re.compile("untaught-figure"))
        copied.append((snippet.input_value().splitlines()[1], figure.evaluate(WHAT_IT_SAYS)))
    assert copied
    page = panel.page
    page.goto(f"{host.site}glossary/")
    page.add_script_tag(url=f"{host.site}embed.js")
    for element, said in copied:
        page.evaluate("(element) => { document.body.innerHTML = element }", element)
        shown = page.frame_locator("iframe").locator(".alone > [data-drawing]")
        with suppress(TimeoutError):
            is_alike = f"(figure, said) => String(({WHAT_IT_SAYS})(figure)) === String(said)"
            shown.wait_for_function(is_alike, arg=said, timeout=30_000)
        assert shown.evaluate(WHAT_IT_SAYS) == said, element


def test_an_embed_carries_the_readers_step_and_choices(visit, blog):
    panel = visit("agreement/#seed=3&step=60", "paused")
    panel.root.get_by_label("Your own sentence").fill("the doors near the key")
    panel.press("Read it").root.get_by_role("slider", name="Rewind").first.press("ArrowLeft")
    expect(source := panel.figure("sentence")).to_contain_text("after 880 sentences")
    expect(panel.figure("sentence")).to_contain_text("doors")
    panel.tool("sentence", "Copy embed").click()
    expect(snippet := source.locator("[data-part=snippet]")).to_have_value(re.compile("at-step"))
    bars, page = panel.bars("sentence", "guess"), blog(snippet.input_value())
    embedded = Panel(page, page.frame_locator("iframe")).until("paused")
    assert embedded.bars("sentence", "guess") == pytest.approx(bars)


def test_the_assistants_figures_stay_at_their_stages(visit):
    panel = visit("assistant/#step=5", "paused")
    stages = panel.page.locator(".figure:is([data-figure=population], [data-figure=marked])")
    expect(stages.locator(".source")).to_contain_text(["25,600", "28,800", "35,200", "38,400"])
    expect(stages.locator(".source")).to_contain_text(["Yours has not got that far"] * 4)
    assert "stored" in panel.download(panel.tool("marked", "SVG")).read_text("utf-8")

    panel.figure("marked").get_by_role("slider").fill("1")
    expect(stages.last.locator(".source")).to_contain_text("it has not got that far")
    expect(stages.last.locator(".chart svg")).to_be_hidden()

    panel.open(library.trained("assistant", "step=1000")).until("paused")
    panel.root.get_by_role("slider", name="Rewind").first.press("Home")
    for index, seen in enumerate(["Your model after 25,600", "Your model after 28,800", "stored"]):
        stages.nth(index).scroll_into_view_if_needed()
        expect(stages.nth(index).locator(".source")).to_contain_text(seen)


def test_the_text_names_a_button_that_is_there_and_an_edit_can_be_taken_back_on_the_next_page(visit):
    panel = visit("#speed=max").press("Begin").until("done")
    panel.page.get_by_role("link", name="the first").click()
    panel.page.wait_for_url("**/agreement/**")
    expect(panel.until("done").page.locator("main > p", has_text="watch the arcs")).to_contain_text(
        "Press Replay"
    )

    edited = visit("rule/#step=2&events=2:blocks.0.attn.W_O:0:16:0:64:set:0", "paused")
    expect(edited.press("Take the edit back").part("status")).not_to_contain_text("edited")


def test_a_refused_sentence_hides_the_last_answer(visit):
    panel = visit("grammar/")
    box, verdict = panel.root.get_by_label("Your own sentence"), panel.figure("typing").locator(".verdict")
    box.fill("The keys are old.")
    panel.press("Read it")
    expect(verdict).to_have_text(panel.verdict("sentence"))
    box.fill("the zebra")
    expect(panel.press("Read it").part("problem")).to_contain_text("for example")
    expect(verdict).to_be_hidden()


def test_begin_stays_under_the_pointer_after_names_are_typed(visit):
    panel = visit("workshop/#steps=50&width=16&layers=1&speed=max", viewport={"width": 1280, "height": 1200})
    panel.root.get_by_label("Players").fill(", ".join("ABCDEFGHIJKL"))
    panel.button("Begin").click(delay=600)
    assert len(panel.until("done").saved_run().world.players) == 12


def test_a_hosted_run_that_fails_can_be_tried_again(new_page, host):
    page, answers = new_page(expected=["Failed to load"]), [untaught.Run("agreement").train(3).to_bytes()]
    page.route("**/hosted.npz", lambda route: route.fulfill(body=answers[0]))
    page.route("**/hosted.npz", lambda route: route.abort(), times=1)
    page.goto(f"{host.site}agreement/#src={host.site}hosted.npz")
    Panel(page).until("ready").press("Retry").shows("examples", 48)


def test_every_earlier_run_is_named_even_where_curves_coincide(visit):
    panel = visit("agreement/#step=20", "paused")
    for seed in (2, 3, 4):
        panel.set("Seed", seed).page.keyboard.press("Enter")
        panel.shows("seed", seed).until("ready").press("Step").shows("examples", 16)
    labels = " ".join(panel.figure("accuracy").locator("svg text").all_text_contents())
    assert re.findall(r"seed (\d)", labels).count("1") == 1
    assert set(re.findall(r"seed (\d)", labels)) == {"1", "2", "3"}
