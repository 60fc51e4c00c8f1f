"""Storage behaves as a document editor's does: nothing typed or trained is lost."""

import base64
import re
from itertools import cycle
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

import untaught
from support.panel import IS_SAFE, Panel, same_weights

RELEASED = Path(__file__).parents[1] / "fixtures/released/2"
SMALL = "workshop/#steps=150&width=16&layers=1"
TEXT = "".join(f"the cat sat {times} times\n" for times in range(12))
BOOK = "".join(
    " ".join(f"w{word}" for word in line) + "\n"
    for line in np.random.default_rng(0).integers(300, size=(2500, 6))
)

SLOW_STORAGE = """const open = indexedDB.open.bind(indexedDB);
indexedDB.open = (name) => {
  const late = {};
  window.openStorage = () => {
    const request = open(name);
    for (const event of ["onupgradeneeded", "onsuccess"])
      request[event] = () => Object.assign(late, { result: request.result })[event]();
  };
  return late;
};"""
FULL_STORAGE = "IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError'); }"
LATE_STORAGE = """const open = indexedDB.open.bind(indexedDB);
indexedDB.open = (name) => {
  const late = {};
  setTimeout(() => {
    const request = open(name);
    for (const event of ["onupgradeneeded", "onsuccess"])
      request[event] = () => Object.assign(late, { result: request.result })[event]();
  }, Number(sessionStorage.delay ?? 0));
  return late;
};"""
FULL_UNTIL_WEIGHTS_GO = """() => {
  const { put, delete: drop } = IDBObjectStore.prototype;
  IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); };
  IDBObjectStore.prototype.delete = function (keys) {
    if (keys.includes?.("weights sha256-half")) IDBObjectStore.prototype.put = put;
    return drop.call(this, keys);
  };
}"""
FIRST_LISTING = """async () => new DOMParser().parseFromString(await (await fetch("")).text(), "text/html")
  .querySelector("[data-part=listing]").textContent"""
RESTING = ":is([data-state=ready], [data-state=paused], [data-state=done]):not([data-waiting])"
PUT = """(entries) => new Promise((done) => {
  const request = indexedDB.open("untaught");
  request.onupgradeneeded = () => request.result.createObjectStore("kept");
  request.onsuccess = () => {
    const transaction = request.result.transaction("kept", "readwrite");
    for (const [key, value] of Object.entries(entries)) transaction.objectStore("kept").put(value, key);
    transaction.oncomplete = done;
  };
})"""


def choose(panel, text):
    panel.part("file").set_input_files({"name": "data.txt", "mimeType": "", "buffer": text.encode()})
    return panel


def safe(panel):
    """Once the page would let the reader leave unquestioned."""
    panel.page.wait_for_function(IS_SAFE)
    return panel


def reloaded(panel, state):
    safe(panel).page.reload()
    return panel.until(state)


def second_tab(panel, address):
    page = panel.page.context.new_page()
    page.goto(address)
    return Panel(page)


def with_a_book(visit):
    panel = choose(visit(SMALL), BOOK)
    expect(panel.part("summary")).to_contain_text("2,500 sentences")
    return panel.until("ready")


def test_storage_that_opens_late_is_waited_for(visit):
    panel = with_a_book(visit).train()
    trained, page = panel.saved_run(), panel.page
    safe(panel).press("Your grammar").part("pasted").fill("S -> 'kept'")
    address = safe(panel).page.url
    page.add_init_script(SLOW_STORAGE)
    page.reload()
    panel.until_drawn().press("Your minimal pairs").part("pasted").fill("typed meanwhile")
    expect(panel.part("status")).to_contain_text("Opening the run")
    page.wait_for_timeout(3500)
    (forget := page.locator("[data-forget]")).hover()
    assert page.url == address
    page.evaluate("openStorage()")
    assert same_weights(panel.until("done").saved_run(), trained)
    expect(panel.part("pasted")).to_have_value("typed meanwhile")
    expect(panel.press("Your grammar").part("pasted")).to_have_value("S -> 'kept'")
    page.once("dialog", lambda question: question.dismiss())
    forget.click()
    expect(panel.history()).to_have_count(3)
    panel.press("Close")
    page.once("dialog", lambda question: question.accept())
    forget.click()
    expect(forget).to_have_text("Forgotten.")


def test_forgetting_is_not_claimed_before_storage_answers(new_page, host):
    page = new_page()
    page.add_init_script(SLOW_STORAGE)
    page.goto(f"{host.site}glossary/")
    page.once("dialog", lambda question: question.accept())
    page.locator("[data-forget]").click()
    expect(page.locator("[data-forget]")).to_contain_text("did not answer")


def test_two_tabs_and_many_examples_keep_every_draft(visit, host):
    first = visit(SMALL).press("Your text")
    first.part("pasted").fill("first tab")
    second = second_tab(safe(first), host.site + SMALL).until("ready")
    expect(second.part("pasted")).to_have_value("first tab")
    second.part("pasted").fill("second tab")
    safe(second).page.close()
    expect(reloaded(first, "ready").part("pasted")).to_have_value("first tab")

    first.press("Load an example").press("Some names")
    for text in (TEXT, TEXT + "one more\n"):
        expect(choose(first, text).part("pasted")).to_have_value(text)
    reloaded(first, "ready")
    for text in ("first tab", "second tab"):
        expect(first.bring_back(text).part("pasted")).to_have_value(text)


def test_players_are_kept_as_they_are_typed_and_a_slip_costs_no_odds(visit):
    panel = visit(SMALL)
    panel.part("brush").select_option("9")
    panel.press("Ada calls Dee: 1")
    players = panel.root.get_by_label("Players")
    players.fill("Ada Bo, Cy, Dee, Eli, Flo")
    players.press("Tab")
    expect(panel.part("summary")).to_contain_text("5 players")
    players.fill("Ada, Bo, Cy, Dee, Eli, Flo, Gus")
    reloaded(panel, "ready")
    expect(players).to_have_value("Ada, Bo, Cy, Dee, Eli, Flo, Gus")
    assert panel.train().saved_run().world.odds[0].tolist() == [0, 0, 0, 9, 1, 1, 1]


def test_saving_changes_nothing(visit):
    panel = choose(visit(SMALL), TEXT)
    expect(panel.part("summary")).to_contain_text("12 sentences")
    trained = panel.until("ready").train().saved_run()
    panel.press("Your game").download("Curves as CSV")
    assert "step=150" in panel.copied("Copy link")
    assert same_weights(panel.until("done").saved_run(), trained)


def test_a_run_that_no_link_can_hold_outlasts_a_reload_a_close_and_other_runs(visit, host):
    panel = with_a_book(visit).set("Speed", "slow").press("Begin")
    page = panel.page
    page.wait_for_url(re.compile(r"kept=\w+&step=\d\d"))
    page.reload()
    reached = panel.until("paused").saved_run()
    assert (reached.step >= 10, reached.data) == (True, BOOK)
    trained = panel.set("Speed", "max").press("Resume").until("done").saved_run()

    safe(panel).page.goto(f"{host.site}agreement/")
    for _ in range(8):
        panel.until("paused" if "step" in page.url else "ready").press("Step").until("paused")
        page.wait_for_timeout(500)
    page.goto(host.site + SMALL)
    assert same_weights(panel.until("ready").bring_back("data.txt").until("done").saved_run(), trained)


def test_full_storage_is_said_at_once_and_saving_the_run_settles_it(visit):
    panel = visit(SMALL)
    panel.page.evaluate(f"() => {{ {FULL_STORAGE} }}")
    choose(panel, BOOK)
    expect(warning := panel.page.locator(".unkept")).to_be_visible()
    assert not panel.page.evaluate(IS_SAFE)
    assert untaught.load(panel.download("Save run now")).data == BOOK
    expect(warning).to_be_hidden()


@pytest.mark.parametrize("begins_first", [True, False])
def test_a_file_and_begin_are_obeyed_while_python_loads(new_page, host, begins_first):
    page, held = new_page(cold=True), []
    page.route("**/interpreter-*.bin", held.append)
    page.goto(f"{host.site}{SMALL}&speed=max")
    panel = Panel(page).until_drawn()
    if begins_first:
        choose(panel.press("Begin"), TEXT)
    else:
        choose(panel.press("Your text"), TEXT).press("Begin")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    assert panel.until("done").saved_run().data == TEXT


def test_cancelling_a_second_sweep_brings_back_the_first(visit):
    panel = visit("agreement/#seed=30")
    panel.job("seeds")
    finished, job = panel.verdict("seeds"), panel.figure("seeds").locator("[data-part=job]")
    job.click()
    expect(panel.figure("seeds").locator("[data-part=verdict]")).not_to_contain_text("of 20")
    job.click()
    expect(panel.figure("seeds").locator("[data-part=verdict]")).to_have_text(finished)


def test_what_version_2_kept_still_opens(new_page, host):
    page, file = new_page(), RELEASED / "workshop.npz"
    page.goto(f"{host.site}glossary/")
    key = f"run {host.site} workshop kept=0123456789abcdef"
    drafts = {"game": "", "sentences": "my words", "pairs": "", "grammar": ""}
    kept = {
        "tab": "sentences",
        "drafts": drafts,
        "replaced": {"sentences": "before"},
        "painted": "",
        "base": "",
    }
    page.evaluate(
        PUT, {key: base64.b64encode(file.read_bytes()).decode(), "runs": [key], "workshop drafts": kept}
    )
    page.goto(f"{host.site}workshop/#kept=0123456789abcdef")
    panel = Panel(page).until("paused")
    assert same_weights(panel.saved_run(), untaught.load(file))
    expect(panel.press("Your text").part("pasted")).to_have_value("my words")
    expect(panel.bring_back("before").part("pasted")).to_have_value("before")


def test_what_version_3_kept_appears_in_history(new_page, host):
    page, file = new_page(), RELEASED.with_name("3") / "workshop.npz"
    page.goto(f"{host.site}python/")
    listing = page.evaluate(FIRST_LISTING)
    page.goto(f"{host.site}glossary/")
    key = f"run {host.site} workshop kept=abc"
    drafts = [
        {"kind": "sentences", "text": text, "writer": "x", "base": "0  "} for text in ("newer", "older")
    ]
    page.evaluate(
        f"([entries, key, file]) => ({PUT})({{ ...entries, [key]: new Uint8Array(file) }})",
        [
            {
                "runs": [{"key": key, "isSpare": False, "identity": "i", "label": "3 May: seed 5"}],
                "workshop drafts": drafts,
                "class links": "Ann, a link",
                f"python cell {listing}": "print('mine')",
            },
            key,
            list(file.read_bytes()),
        ],
    )
    page.goto(f"{host.site}workshop/")
    panel = Panel(page).until("ready")
    expect(panel.part("pasted")).to_have_value("newer")
    expect(panel.bring_back("older").part("pasted")).to_have_value("older")
    assert same_weights(panel.bring_back("3 May").until("paused").saved_run(), untaught.load(file))
    page.goto(f"{host.site}teach/")
    expect(page.get_by_label("The class’s links")).to_have_value("Ann, a link")
    page.goto(f"{host.site}python/")
    expect(page.get_by_label("Python code, cell 1", exact=True)).to_have_text("print('mine')")


REPLACINGS = {
    "Start over": lambda panel: panel.press("Start over"),
    "a setting": lambda panel: panel.set("Heads", 3),
    "Replay": lambda panel: panel.set("Speed", "slow").press("Replay").press("Pause"),
    "a card": lambda panel: panel.page.locator("[data-try]").first.click(),
    "Open run": lambda panel: panel.open(untaught.Run("agreement", seed=9).train(3)),
}


def test_back_and_history_each_undo_any_replacing_of_a_run(visit):
    panel = visit("agreement/#seed=4&step=40&events=7:W_Q:0:2:0:2:set:0", "paused")
    mine, page = panel.saved_run(), panel.page
    ways_back = cycle([page.go_back, lambda: panel.bring_back("seed 4, as far as 640 sentences, edited")])
    for replace in REPLACINGS.values():
        replace(panel)
        page.wait_for_url(lambda url: "step=40" not in url)
        next(ways_back)()
        assert same_weights(panel.shows("examples", 640).until("paused").saved_run(), mine)
    panel.button("Start over").dblclick()
    page.wait_for_url(lambda url: "step=40" not in url)
    panel.until("ready").page.go_back()
    panel.shows("examples", 640).until("paused").press("Start over").until("ready").press(
        "Bring back the run before"
    )
    assert same_weights(panel.shows("examples", 640).until("paused").saved_run(), mine)


def test_an_embed_has_history_and_leaves_its_hosts_back_alone(blog, host):
    page = blog(f'<iframe src="{host.site}embed/agreement/#step=9" width="900" height="900"></iframe>')
    panel, length = Panel(page, page.frame_locator("iframe")).until("paused"), page.evaluate("history.length")
    panel.press("Start over").until("ready").bring_back("144 sentences").shows("examples", 144)
    assert page.evaluate("history.length") == length


def test_a_paused_replay_keeps_the_rest_of_its_link(visit):
    link = "step=390&events=380:W_E:0:1:0:1:set:0"
    panel = visit(f"dice/#{link}", "training").press("Pause").until("paused")
    assert panel.metric("examples") < 380 * 8
    assert link in panel.page.url


def test_start_over_keeps_a_books_latest_steps(visit):
    panel = with_a_book(visit).set("Speed", "slow").press("Begin")
    panel.page.wait_for_url(re.compile(r"&step=\d\d"))
    seen = panel.metric("examples")
    panel.press("Start over").until("ready").page.go_back()
    assert panel.until("paused").metric("examples") >= seen


def test_the_only_copy_of_a_run_is_not_replaced_without_a_question(visit):
    panel, asked = visit(SMALL), []
    panel.page.evaluate(f"() => {{ {FULL_STORAGE} }}")
    expect(choose(panel, BOOK).part("summary")).to_contain_text("2,500 sentences")
    panel.until("ready").press("Step").until("paused")
    panel.page.once("dialog", lambda question: [asked.append(question.message), question.dismiss()])
    expect(panel.press("Start over").part("notice")).to_contain_text("not been replaced")
    assert ("Save run" in asked[0], panel.metric("examples")) == (True, 16)


def test_downloads_make_way_for_a_run(visit):
    panel = visit(SMALL)
    panel.page.evaluate(PUT, {"weights sha256-half": "a piece"})
    panel.page.evaluate(FULL_UNTIL_WEIGHTS_GO)
    expect(choose(panel, BOOK).part("summary")).to_contain_text("2,500 sentences")
    assert reloaded(panel.until("ready"), "ready").saved_run().data == BOOK


def test_a_reloaded_book_opens_on_the_book_and_not_on_an_old_draft(visit):
    panel = visit(SMALL).press("Your grammar")
    panel.part("pasted").fill("S -> 'old'")
    expect(choose(panel.press("Your text"), BOOK).part("summary")).to_contain_text("2,500 sentences")
    reloaded(panel.until("ready"), "ready")
    expect(panel.press("Your grammar").part("pasted")).to_have_value("S -> 'old'")
    reloaded(panel.press("Your text"), "ready").page.wait_for_timeout(300)
    expect(panel.button("Your text")).to_have_attribute("aria-pressed", "true")


def test_the_class_charts_files_outlast_a_reload(visit):
    panel, content = visit("teach/"), untaught.Run("agreement").train(5).to_bytes()
    chart = panel.figure("overlay")
    chart.locator("[data-part=file]").set_input_files({"name": "Ann.npz", "mimeType": "", "buffer": content})
    expect(chart).to_contain_text("1 run file added")
    reloaded(panel, "ready").job("overlay")
    expect(chart.locator("tbody th")).to_have_text("Ann")


def test_a_typed_sentence_and_a_prompt_are_kept_too(visit):
    panel = visit("agreement/")
    panel.root.get_by_label("Your own sentence").fill("the doors near the key")
    panel.page.reload()  # at once
    expect(panel.until("ready").root.get_by_label("Your own sentence")).to_have_value(
        "the doors near the key"
    )

    model = visit("gpt2/", "stored").until_drawn()
    (box := model.root.get_by_label("Your prompt")).fill("My own words")
    model.press("Back to the example").bring_back("My own words")
    expect(box).to_have_value("My own words")


def test_the_race_leaves_the_readers_run_alone(visit):
    panel = visit("aloud/#step=3", "paused")
    panel.set("Length of the game", 2).until("paused").shows("examples", 48)
    assert "swaps" not in panel.page.url


@pytest.mark.parametrize("luck", [1, 2])
def test_after_any_doings_in_two_tabs_every_finished_run_and_standing_text_is_in_history(visit, host, luck):
    rng, address = np.random.default_rng(luck), "workshop/#steps=50&width=16&layers=1&speed=max"
    tabs = [visit(address)]
    tabs.append(second_tab(tabs[0], host.site + address).until("ready"))
    runs, texts, standing = [], set(), {}

    def rest(panel):
        panel.root.and_(panel.page.locator(RESTING)).wait_for()
        return panel

    def train(panel):
        panel.press("Your game").press("Replay")
        while (run := panel.until("done").saved_run()).step < 50:  # it may have been done before the press
            pass
        runs.append(run)

    def write(panel):
        box, line = panel.press("Your grammar").part("pasted"), f"S -> 'w{rng.integers(10**6)}'"
        standing[panel] = f"{line}\n{box.input_value()}" if rng.random() < 0.5 else line
        box.fill(standing[panel])
        box.blur()
        texts.add(standing[panel])

    def reload(panel):
        safe(panel).page.evaluate("(delay) => { sessionStorage.delay = delay }", int(rng.choice([0, 600])))
        panel.page.reload()
        if panel in standing:
            expect(rest(panel).press("Your grammar").part("pasted")).to_have_value(standing[panel])

    def take_an_example(panel):
        panel.press("Your grammar").press("Sums")
        standing.pop(panel, None)

    doings = [train, train, write, write, write, reload, take_an_example]
    doings += [
        lambda panel: panel.press("Your game").press("Start over"),
        lambda panel: panel.press("Your game").press("Dice"),
    ]
    for panel in tabs:
        panel.page.add_init_script(LATE_STORAGE)
    for _ in range(22):
        (panel := tabs[rng.integers(2)]).page.bring_to_front()
        doings[rng.integers(len(doings))](rest(panel))
    for panel in tabs:
        panel.page.bring_to_front()
        rest(rest(panel).press("Your game").press("Start over"))
        safe(panel).page.wait_for_timeout(300)

    found_texts, found_runs = set(), []
    names = panel.history().locator("p > span").all_inner_texts()
    panel.press("Close")
    for name in dict.fromkeys(names):
        panel.bring_back(name)
        if name.startswith("Your grammar"):
            found_texts.add(panel.part("pasted").input_value())
        elif "finished" in name:
            found_runs.append(panel.until("done").saved_run())
    assert runs
    assert texts
    assert texts <= found_texts
    assert all(any(same_weights(run, found) for found in found_runs) for run in runs)
