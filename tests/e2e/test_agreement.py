import pytest
from playwright.sync_api import expect

from support.panel import Panel, same_weights


def arcs(panel, lane="L0H0"):
    return panel.values("sentence", f'[data-lane="{lane}"]', "word")


def type_sentence(panel, text):
    panel.page.get_by_label("Your own sentence").fill(text)
    panel.page.keyboard.press("Enter")


def test_the_default_run_learns_and_can_be_rewound(visit):
    panel = visit("agreement/").shows("parameters", 2836).shows("examples", 0)
    assert arcs(panel)["key"] < 0.25
    assert panel.bars("sentence", "guess")["other words"] > 0.8

    panel.train().shows("ordinary_accuracy", 1).shows("trap_accuracy", 1).shows("examples", 4800)
    assert arcs(panel)["key"] > 0.9
    assert panel.bars("sentence", "guess")["p(is)"] > 0.95
    expect(panel.root.locator('[data-role="subject"] .word')).to_have_text("key")
    expect(panel.root.locator('[data-role="near noun"] .word')).to_have_text("cabinets")
    expect(panel.root.locator('[data-event="click"]')).to_have_count(1)
    chance = float(panel.root.locator('[data-level="chance"]').get_attribute("d").split()[1].split("H")[0])
    for series in ("ordinary_accuracy", "trap_accuracy"):
        curve = panel.curve("accuracy", series)
        assert len(curve) == 61
        assert curve[-1][1] < chance < curve[0][1]

    box = panel.root.get_by_role("slider", name="Rewind").bounding_box()
    panel.page.mouse.move(box["x"] + 300, box["y"] + 100)
    panel.page.mouse.down()
    panel.page.mouse.move(box["x"] + 1, box["y"] + 100, steps=5)
    panel.page.mouse.up()
    expect(panel.page.locator("[data-part=rewound]")).to_have_text("Rewound to 0 sentences.")
    assert arcs(panel)["key"] < 0.25
    assert panel.shows("examples", 0).metric("subject_attention") < 0.25
    panel.press("Back to now")
    assert arcs(panel)["key"] > 0.9

    panel.press("Keep training").shows("examples", 9600)


def test_pacing_pausing_and_looking_do_not_change_the_run(visit):
    panel = visit("agreement/#seed=3").press("Step").shows("examples", 16).press("Resume").until("training")
    expect(panel.readout("examples")).not_to_have_attribute("data-value", "16")
    panel.press("Pause").until("paused").press("New sentence")
    panel.with_quick_clock().set("Speed", "fast").press("Resume").until("done")
    interrupted = panel.saved_run()

    panel.set("Speed", "max").press("Replay")
    expect(panel.figure("accuracy").locator('[data-series="earlier"]')).to_have_count(2)
    assert same_weights(panel.until("done").saved_run(), interrupted)

    panel.press("Start over").until("ready").shows("examples", 0)
    assert panel.metric("seed") != 3


def test_the_trap_slider_acts_mid_run_and_heads_restarts(visit):
    panel = visit("agreement/#step=10", "paused").set("Trap rate", 0.15)
    expect(panel.figure("accuracy")).to_contain_text("trap 15%")
    panel.shows("examples", 160)
    assert panel.saved_run().current_settings["trap"] == 0.15

    panel.set("Heads", 3).until("ready").shows("examples", 0)
    heads = [arcs(panel, f"L0H{head}")["key"] for head in range(3)]
    assert arcs(panel, "mean")["key"] == pytest.approx(sum(heads) / 3)


def test_sentences_of_the_readers_own(visit):
    panel = visit("agreement/#step=300", "done")
    problem = panel.part("problem").first
    type_sentence(panel, "the <b>zebra</b> near the door")
    expect(problem).to_contain_text("“<b>zebra</b>” is an unknown word")
    type_sentence(panel, "the old red small heavy key near the new door")
    expect(problem).to_contain_text("too long")
    type_sentence(panel, "The Boxes near the red door")
    expect(panel.root.locator('[data-role="subject"] .word')).to_have_text("boxes")
    expect(problem).to_be_empty()
    assert panel.verdict("sentence") == "A trap. The model says “are”, which is right."

    worked = panel.figure("worked").locator("[data-share]")
    rows = worked.evaluate_all("all => all.map(row => [Math.exp(row.dataset.score), +row.dataset.share])")
    assert rows[1][1] == arcs(panel)["boxes"]
    assert rows[1][1] == pytest.approx(rows[1][0] / sum(row[0] for row in rows), rel=1e-4)

    panel.press("New sentence")
    expect(panel.page.get_by_label("Your own sentence")).to_have_value("")


def test_an_early_begin_is_honoured(new_page, host):
    page, held = new_page(cold=True), []
    page.route("**/interpreter-*.bin", held.append)
    page.goto(f"{host.site}agreement/#speed=max")
    panel = Panel(page).until_drawn().press("Begin")
    assert len(arcs(panel)) > 3
    expect(panel.part("status")).to_contain_text("MB. Training will begin when it is ready.")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    panel.until("done").shows("trap_accuracy", 1)


def test_begin_wakes_a_panel_with_nothing_left_to_draw(visit):
    panel = visit("embed/agreement/#speed=max").settled()
    panel.press("Begin").until("done").shows("examples", 4800)


def test_the_opener_and_the_cards(visit):
    panel = visit("agreement/")
    for verb in ("is", "are", "are", "is"):
        panel.press(verb)
    assert "You slipped on “The key to the cabinets”" in panel.verdict("slip")

    cards = {"No traps": "0", "15% traps": "0.15", "All traps": "1", "The click": "0.5", "Four heads": "0.5"}
    for title, trap in cards.items():
        panel.press(f"Set it up: {title}").until("training")
        expect(panel.page.get_by_label("Trap rate", exact=True)).to_have_value(trap)
    panel.shows("parameters", 8404)
    panel.press("Set it up: New sentences").until("done").shows("parameters", 2836)
    panel.press("Set it up: Untrained").until("ready").shows("examples", 0)


def test_many_seeds_leave_the_readers_run_alone(visit, host):
    panel = visit("agreement/#step=20", "paused")
    before = panel.saved_run()
    panel.job("seeds")
    assert panel.verdict("seeds").startswith("20 of 20 seeds clicked")
    expect(panel.figure("seeds").locator('[data-series="trap_accuracy"]')).to_have_count(20)
    expect(panel.figure("seeds").locator('[data-series="click"] circle')).to_have_count(20)
    expect(panel.figure("seeds").get_by_role("img", name="No seed has clicked")).to_have_count(0)

    panel.press("Fill in the map")
    expect(panel.figure("map")).not_to_contain_text("Stored runs")
    expect(panel.figure("map").locator('[data-cell="0,1"][data-value]')).to_have_count(1)
    panel.press("Cancel")
    expect(panel.figure("map")).to_contain_text("Cancelled.")
    assert same_weights(panel.saved_run(), before)

    panel.set("Trap rate", 0)
    expect(panel.figure("seeds")).to_contain_text("These runs used trap 50%.")
    expect(panel.figure("map")).not_to_contain_text("These runs used")

    panel.page.goto("about:blank")
    panel.page.goto(f"{host.site}agreement/#heads=2")
    expect(panel.until("ready").figure("seeds")).to_contain_text("Stored runs")
    panel.set("Heads", 1)
    expect(panel.figure("seeds")).not_to_contain_text("Stored runs")
    expect(panel.figure("map")).to_contain_text("Stored runs")  # its sweep was never finished


def test_the_seams(visit):
    panel = visit("agreement/#step=300", "done")
    accuracy = panel.bars("fronted")
    assert accuracy["usual trap"] == 1
    assert accuracy["fronted trap"] < 0.5
    assert "does not find the subject" in panel.verdict("fronted")

    panel.set("Heads", 4).set("Fronted share", 0.25).train()
    assert panel.verdict("fronted") == "This model finds the subject in either word order."

    panel.set("Heads", 1).set("Fronted share", 0).set("Values carry", "both").until("ready").train()
    assert panel.saved_run().settings["values"] == "both"
    assert panel.bars("influence", "influence")["subject"] > 0.5
    assert "heaviest arc" in panel.verdict("influence")
