import math
import re
from itertools import combinations

import numpy as np
import pytest
from playwright.sync_api import expect

import untaught
from support import library
from support.panel import same_weights


@pytest.fixture(scope="module")
def trained_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("runs") / "dice.npz"
    library.trained("dice").save(path)
    return path


def opened(panel, file):
    panel.part("run-file").set_input_files(file)
    return panel.until("done")


@pytest.fixture
def dice(visit, trained_file):
    return opened(visit("dice/"), trained_file)


@pytest.fixture
def rule(visit, trained_file):
    return opened(visit("rule/"), trained_file)


def test_clockwork_learns_by_position(visit):
    panel = visit("clockwork/")
    expect(panel.part("round")).to_contain_text("Pietro chiama Paolo")
    assert panel.press("Step").until("paused").bars("stream", "guess")["Paolo"] < 0.5
    letters = (
        panel.figure("stream")
        .locator("[data-stage]")
        .evaluate_all("all => all.map(m => [m.cx.baseVal.value, m.cy.baseVal.value])")
    )
    assert min(math.dist(*pair) for pair in combinations(letters, 2)) >= 16
    assert panel.set("Speed", "max").press("Resume").until("done").metric("val_loss") < 0.002
    expect(panel.root.locator("[data-level]")).to_have_count(3)

    logits = list(panel.bars("stream", "logits").values())
    assert len(logits) == 5
    assert logits[-1] > logits[0] + 5
    expect(panel.figure("stream").locator("[data-stage]")).to_have_count(5)
    assert panel.bars("stream", "guess")["Paolo"] > 0.99
    assert panel.bars("stream", "cosines")["Paolo"] > 0.9
    assert np.argmax(panel.cells("swap"), axis=1).tolist() == [1] * 5
    assert "answers Paolo whoever is calling" in panel.verdict("swap")


def test_dice_goes_from_babble_to_the_floor_and_the_next_article_keeps_the_model(visit):
    panel = visit("dice/").shows("parameters", 100544)
    assert panel.verdict("play").startswith("Babble")
    stored = panel.bars("lens", "guess")
    expect(panel.figure("lens")).to_contain_text("The default run, stored")
    panel.train().shows("rule_accuracy", 1)
    expect(panel.figure("lens")).not_to_contain_text("stored")
    assert panel.bars("lens", "guess") == pytest.approx(stored, abs=1e-3)
    assert not panel.verdict("play").startswith("Babble")
    assert panel.metric("floor") == pytest.approx(11 * np.log(9) / 48)
    assert panel.metric("val_loss") <= 0.514
    assert panel.metric("perplexity") == pytest.approx(np.exp(panel.metric("val_loss")))
    for figure, series in (("loss", "val_loss"), ("gap", "kl_gap"), ("gradient", "gradient_norm")):
        curve = panel.curve(figure, series)
        assert curve[-1][1] > curve[0][1]

    picked = panel.page.locator("#figure-ablation-2")
    expect(picked).to_contain_text("the rankings disagree")
    looks, missed = (
        picked.locator(f'[data-column="{column}"] [data-bar]').evaluate_all(
            "all => all.map(b => +b.dataset.value)"
        )
        for column in ("attention", "caller_probability")
    )
    assert np.argmax(looks) != np.argmax(missed)

    trained = panel.saved_run()
    panel.page.locator("a[data-carries-run]").last.click()
    expect(panel.page).to_have_title(re.compile("Point at the rule"))
    assert same_weights(panel.until("done").saved_run(), trained)
    assert panel.verdict("table").startswith("For 10 of the 10 callers")
    panel.page.locator("body").press("ArrowLeft")
    panel.root.get_by_role("slider", name="Rewind").first.press("Home")
    expect(panel.figure("table")).to_contain_text("Your model after 0 rounds")
    assert not panel.verdict("table").startswith("For 10")


def test_the_formulas_and_the_corpus(visit):
    panel = visit("dice/")
    panel.figure("formulas").get_by_role("button", name="Run the formulas").click()
    expect(panel.figure("formulas")).to_contain_text("identical to the corpus, byte for byte")
    corpus = panel.figure("corpus")
    corpus.get_by_role("region").evaluate("box => box.scrollTo(0, box.scrollHeight)")
    run = untaught.Run("dice")
    expect(corpus).to_contain_text(f"10,000  {run.world.write(run.experiment.corpus[-1:])}")


def test_a_click_on_the_walk_points_every_instrument(dice, trained_file):
    assert np.argmin(dice.cells("swap"), axis=1).tolist() == list(range(10))
    dice.figure("walk").locator('[data-position="12"]').click()
    run = untaught.load(trained_file)
    tokens = run.experiment.example[:13]
    name = run.world.vocabulary.words[tokens[-2]]
    assert f"the top guess is “{name}”" in dice.verdict("walk")
    assert dice.bars("lens", "guess")[name] > 0.9
    assert dice.cells("lens")[tokens[-2]][-1] > 0.9

    pattern = run.model.run_with_cache(tokens)[1]["blocks.1.attn.hook_pattern"]
    lanes = dice.figure("heads").locator("[data-lane]")
    expect(lanes).to_have_count(8)
    drawn = lanes.nth(6).locator(".arc").evaluate_all("all => all.map(arc => +arc.dataset.value)")
    assert drawn == pytest.approx(pattern[0, 2, -1], abs=1e-4)


def test_the_weight_sheet(dice):
    sheet, trained = dice.figure("sheet"), dice.saved_run()
    sheet.get_by_role("button", name="Zero the quietest head").click()
    name, unharmed = next(iter(dice.bars("sheet", "guess").items()))
    assert unharmed > 0.9
    labels = sheet.locator("[data-suggested]").all_inner_texts()
    dice.figure("sheet").get_by_role("button", name="Zero the copy head").click()
    assert dice.bars("sheet", "guess").get(name, 0) < unharmed
    assert dice.verdict("sheet").startswith(f"Your edits took “{name}” from")
    assert sheet.locator("[data-suggested]").all_inner_texts() == labels
    dice.press("Undo").press("Zero").press("Zero").press("Reset")
    expect(sheet.get_by_role("button", name="Undo")).to_be_disabled()

    # Presses that come faster than Python answers all count.
    for presses in (["zero", "reset"], ["copy", "inert", "undo"]):
        sheet.evaluate(
            """(sheet, presses) => presses.forEach(name =>
                sheet.querySelector(`[data-part=${name}], [data-suggested=${name}]`).click())""",
            presses,
        )
        assert same_weights(dice.saved_run(), trained), presses

    sheet.get_by_label("Matrix").first.select_option("blocks.1.attn.W_V")
    dice.figure("sheet").get_by_label("Select a head").select_option("L1H2")
    dice.set("Factor", 3).press("Scale by")
    sheet.get_by_role("application").press("ArrowDown")
    dice.set("Value", 0.5).press("Set to")
    weights = trained.model.weights
    weights["blocks.1.attn.W_V"][2] *= 3
    weights["blocks.1.attn.W_V"][2, 1, 0] = 0.5
    for key, edited in dice.saved_run().model.weights.items():
        np.testing.assert_array_equal(edited, weights[key], key)


def test_a_run_that_overflows_stops_and_offers_the_last_good_weights(visit):
    panel = visit("clockwork/#v=1&step=20&events=10:W_E:0:10:0:64:set:1e38", "error")
    expect(panel.part("status")).to_contain_text("An edit made some weights too large")
    panel.press("Go back to the last good weights").until("paused").shows("examples", 10)
    assert panel.set("Speed", "max").press("Resume").until("done").metric("val_loss") < 0.01


def test_a_rewrite_changes_the_game_and_can_be_undone(rule):
    trained = rule.saved_run()
    assert "keeps" in rule.verdict("circuit")
    rule.figure("rewrite").get_by_role("button", name="Always call yourself").click()
    rule.figure("rewrite")
    rule.press("Make this edit in my model")
    expect(rule.part("status")).to_contain_text("edited")
    assert rule.metric("self_call_rate") > 0.3
    assert ":rewrite:" in rule.copied("Copy link")
    rule.press("Undo the edit").shows("self_call_rate", 0)
    assert same_weights(rule.saved_run(), trained)
    rule.figure("rewrite")
    expect(rule.press("Make this edit in my model").part("status")).to_contain_text("edited")
    rule.figure("rewrite")
    rule.press("Train on for 60 steps").shows("examples", 8 * 460)


def test_the_hunt(rule):
    rule.job("hunt")
    found = rule.verdict("hunt")
    expect(rule.figure("hunt")).to_contain_text("In this model the rule")
    rule.press("Start the hunt").press("Cancel")
    expect(rule.figure("hunt")).to_contain_text("Cancelled.")
    assert rule.verdict("hunt") == found
    rule.page.reload()
    expect(rule.until("done").figure("hunt")).not_to_contain_text("stored")
    assert rule.verdict("hunt") == found
    expect(rule.figure("subsets").locator('[data-part="mean"] circle')).to_have_count(256 + 2)  # and a legend
    assert len(rule.bars("neurons", "top")) == 8
    assert max(map(max, rule.cells("patching"))) > 0.2
    assert sum(rule.bars("attribution").values()) < -1
    expect(rule.figure("subspace").locator("tbody")).not_to_contain_text("–")

    timeline = rule.root.get_by_role("slider", name="Rewind").first
    for key, is_elsewhere in (("ArrowLeft", True), ("End", False)):
        timeline.press(key)
        expect(rule.figure("hunt").get_by_text("not the weights on show")).to_have_count(int(is_elsewhere))
    rule.press("Step")
    expect(rule.figure("hunt")).to_contain_text("not the weights on show")


def test_the_noise_slider_and_a_sweep_on_one_core(visit):
    """Where this run ends is checked under Node."""
    panel = visit("noisy-dice/").set("Noise", 0.25).until("ready").press("Step").shows("examples", 8)
    run = untaught.Run("noisy-dice", noise=0.25).train(1)
    assert panel.saved_run().settings == run.settings
    scores = run.metrics()
    for name in ("self_call_rate", "rule_accuracy", "val_loss", "floor"):
        assert panel.metric(name) == pytest.approx(scores[name], abs=0.01), name
    expect(panel.figure("odds").locator('[data-level="true"]')).to_have_count(1)

    panel.page.evaluate("void Object.defineProperty(navigator, 'hardwareConcurrency', { value: 1 })")
    panel.press("Sweep the noise")
    sweep = panel.figure("sweep")
    expect(sweep).not_to_contain_text("Stored runs")
    panel.press("Cancel")
    expect(sweep).to_contain_text("Cancelled.")
    expect(sweep.locator('[data-part="chart"] svg')).to_have_accessible_name(re.compile("from [01]% to"))
    assert 0 < sweep.locator('[data-series="self_call_rate"] circle').count() < 6
