import pytest
from playwright.sync_api import expect

from support.panel import Panel, same_weights

# Each move goes through the real control, with no wait for Python in between.
MASH = """async () => {
  let state = 12345;
  const pick = (count) => (state = (state * 48271) % 2147483647) % count;
  const buttons = document.querySelectorAll(".transport button, [data-part=another]");
  const sliders = document.querySelectorAll(".panel input[type=range]");
  for (let move = 0; move < 300; move++) {
    if (pick(2)) buttons[pick(buttons.length)].click();
    else {
      const slider = sliders[pick(sliders.length)];
      slider.value = +slider.min + ((slider.max - slider.min) * pick(21)) / 20;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
    }
    if (!pick(3)) await new Promise((resume) => setTimeout(resume, pick(30)));
  }
  return [...sliders].map((slider) => +slider.value);
}"""
COUNT_REQUESTS = """window.requests = 0;
window.Worker = new Proxy(Worker, {
  construct(Real, options) {
    const worker = new Real(...options);
    const post = worker.postMessage.bind(worker);
    return Object.assign(worker, { postMessage: (message) => (requests++, post(message)) });
  },
});"""
# Playwright's own clock would stay with the profile, which other pages share.
LONG_WAITS = """const [waits, startTimer, stopTimer] = [new Map(), setTimeout, clearTimeout];
window.clearTimeout = (id) => (waits.delete(id), stopTimer(id));
window.setTimeout = (task, milliseconds = 0) => {
  const end = () => (clearTimeout(id), task());
  const id = startTimer(end, milliseconds);
  waits.set(id, { end, milliseconds });
  return id;
};
window.skipWaitsOfUpTo = (most) => {
  for (const [id, { end, milliseconds }] of [...waits]) if (waits.has(id) && milliseconds <= most) end();
};"""
HIDE = """hidden => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def refuse(handler):
    handler.send_error(503)


def garble(handler):
    handler.send_response(200)
    handler.end_headers()
    handler.wfile.write(b"<html>Sign in to this network</html>")


@pytest.mark.parametrize(
    ("name", "answer"), [("numpy-", refuse), ("interpreter-", garble), ("worker-", refuse)]
)
def test_a_failed_download_can_be_retried(visit, host, name, answer):
    host.intercept = lambda handler: name in handler.path and (answer(handler) or True)
    panel = visit("agreement/#seed=4", "error", cold=True, expected=["Failed to load resource"])
    expect(panel.part("status")).to_contain_text("Python could not be downloaded")
    panel.press("Read it")
    expect(panel.part("problem").first).to_contain_text("Python is not running")
    host.intercept = None
    panel.press("Retry").until("ready").shows("seed", 4)


def test_a_stalled_download_is_not_an_endless_wait(new_page, host):
    page = new_page(cold=True)
    page.add_init_script(LONG_WAITS)
    page.route("**/numpy-*.bin", lambda route: None)
    page.goto(f"{host.site}agreement/")
    panel = Panel(page)
    expect(panel.part("status")).to_contain_text("Loading Python")
    for _ in range(100):  # other files may still be arriving, and each byte puts the deadline back
        page.evaluate("skipWaitsOfUpTo(21_000)")
        page.wait_for_timeout(100)
        if panel.root.get_attribute("data-state") == "error":
            break
    expect(panel.part("status")).to_contain_text("has stalled")
    page.unroute_all(behavior="ignoreErrors")
    panel.press("Retry").until("ready")


def test_a_dead_worker_is_noticed_and_replaced(new_page, host):
    page = new_page(cold=True)
    page.add_init_script(LONG_WAITS)
    page.goto(f"{host.site}agreement/")
    panel = Panel(page).until("ready").set("Heads", 2).shows("parameters", 4692)
    page.workers[0].evaluate("self.onmessage = null")
    panel.press("Step")
    page.evaluate("skipWaitsOfUpTo(21_000)")
    expect(panel.until("error").part("status")).to_contain_text("Python stopped answering.")
    host.intercept = lambda handler: "numpy-" in handler.path and (garble(handler) or True)
    panel.press("Retry")
    expect(panel.part("status")).to_contain_text("could not be downloaded")
    host.intercept = None
    panel.press("Retry").until("ready").shows("parameters", 4692).press("Step").shows("examples", 16)


def test_a_link_still_replays_if_something_is_pressed_while_python_loads(new_page, host):
    page, held = new_page(cold=True), []
    page.route("**/interpreter-*.bin", held.append)
    page.goto(f"{host.site}agreement/#Step=40")
    panel = Panel(page).until_drawn().press("Read it")
    page.locator('a[href="#panel"]').first.dispatch_event("click")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    panel.until("paused").shows("examples", 640)
    assert page.url.endswith("step=40")


def test_no_webassembly(new_page, host):
    page = new_page(cold=True)
    page.add_init_script("delete globalThis.WebAssembly")
    page.goto(f"{host.site}dice/")
    panel = Panel(page).until("error").until_drawn()
    expect(panel.part("status")).to_contain_text("Training needs WebAssembly")
    expect(page.get_by_role("button", name="Retry")).to_be_hidden()
    expect(page.get_by_role("heading", name="Looking is not needing")).to_be_visible()


def test_a_page_opened_as_a_file(visit, site):
    panel = visit((site / "agreement/index.html").as_uri(), "error", cold=True).until_drawn()
    expect(panel.part("status")).to_contain_text("opened as a file")


def test_three_hundred_random_presses_leave_a_consistent_panel(visit):
    panel = visit("agreement/")
    trap, heads = panel.page.evaluate(MASH)
    panel.press("Step").until("paused")
    run = panel.saved_run()
    assert (run.current_settings["trap"], run.settings["heads"]) == (trap, heads)
    panel.shows("examples", 16 * run.step).shows("parameters", run.model.parameters)
    assert len(panel.curve("accuracy", "trap_accuracy")) == len(run.history)

    sentence = panel.figure("sentence")
    tokens = run.world.read(" ".join(sentence.locator(".word").all_text_contents()))
    pattern = run.model.run_with_cache(tokens)[1]["blocks.0.attn.hook_pattern"][0]
    drawn = sentence.locator('[data-lane^="L0H"] .arc').evaluate_all("all => all.map(a => +a.dataset.value)")
    assert drawn == pytest.approx(pattern.ravel(), abs=1e-5)
    assert same_weights(visit(panel.copied("Copy link"), "paused").saved_run(), run)


def test_a_hidden_tab_does_no_work(new_page, host):
    page = new_page()
    page.add_init_script(COUNT_REQUESTS)
    page.goto(f"{host.site}agreement/#speed=slow")
    panel = Panel(page).until("ready").press("Begin").until("training")
    asked = page.evaluate(f"() => (({HIDE})(true), requests)")
    page.wait_for_timeout(1500)
    assert 0 < page.evaluate("requests") <= asked + 1
    page.evaluate(HIDE, False)
    panel.set("Speed", "max").until("done")
