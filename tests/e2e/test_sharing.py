import csv
import io
import shutil
import subprocess
import sys
import time
import zipfile
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

import untaught
from support.documents import ROOT
from support.panel import same_weights
from untaught.training.demos import demo_names

EDITED_DICE = "v=1&seed=5&step=30&events=12:blocks.0.attn.W_O:16:32:0:64:set:0,20:W_E:0:2:0:64:scale:1.5"
CHANGED_AGREEMENT = "v=1&seed=7&heads=2&step=120&events=40:trap:0.1"
# Opens a link in a frame, presses Save run, and posts the file to the host.
RELAY = """<!doctype html><iframe width="1000" height="700"></iframe><script>
const frame = document.querySelector("iframe");
frame.src = location.hash.slice(1);
const waiting = setInterval(() => {
  if (!frame.contentDocument?.querySelector("[data-state=paused]")) return;
  clearInterval(waiting);
  frame.contentWindow.URL.createObjectURL = (body) => (fetch("/", { method: "POST", body }), "#");
  frame.contentWindow.HTMLAnchorElement.prototype.click = () => {};
  frame.contentDocument.querySelector("[data-action=save]").click();
}, 100);
</script>"""
# The test's host stands as Firefox's proxy, so that its background requests go no further than loopback.
FIREFOX_PREFERENCES = """
user_pref("network.proxy.type", 1);
user_pref("network.proxy.http", "127.0.0.1");
user_pref("network.proxy.http_port", PORT);
user_pref("network.proxy.ssl", "127.0.0.1");
user_pref("network.proxy.ssl_port", PORT);
user_pref("network.proxy.failover_direct", false);
user_pref("network.proxy.allow_bypass", false);
user_pref("network.dns.disabled", true);
"""


def test_a_copied_link_replays_to_the_same_bits(visit):
    panel = visit("agreement/#seed=9&heads=2&step=25", "paused").set("Trap rate", 0.9)
    panel.press("Step").press("Step").shows("examples", 27 * 16)
    again = visit(panel.copied("Copy link"), "paused")
    assert same_weights(again.saved_run(), panel.saved_run())
    expect(again.figure("accuracy")).to_contain_text("trap 90%")


def test_a_link_holds_weight_edits(visit):
    panel = visit("dice/#step=6", "paused")
    panel.figure("sheet").get_by_role("button", name="Zero the copy head").click()
    panel.press("Step").shows("examples", 56)
    assert same_weights(visit(panel.copied("Copy link"), "paused").saved_run(), panel.saved_run())


@pytest.mark.skipif(not shutil.which("firefox-esr"), reason="firefox-esr is not installed")
@pytest.mark.parametrize("link", [f"dice/#{EDITED_DICE}", f"agreement/#{CHANGED_AGREEMENT}"])
def test_firefox_reaches_the_same_bits_as_chromium(visit, host, site, tmp_path, link):
    (site.parent / "relay.html").write_text(RELAY)
    (tmp_path / "user.js").write_text(FIREFOX_PREFERENCES.replace("PORT", host.url.split(":")[2].strip("/")))
    command = ["firefox-esr", "--headless", "--no-remote", "--profile", tmp_path]
    address = f"{host.url}blog/relay.html#untaught/embed/{link}"
    with subprocess.Popen(
        [*command, address], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as firefox:
        deadline = time.monotonic() + 180
        while (
            not (files := [post for post in host.posts if post[:2] == b"PK"]) and time.monotonic() < deadline
        ):
            time.sleep(0.2)
        firefox.terminate()
    assert files, "Firefox never finished the replay."
    assert same_weights(untaught.Run.from_bytes(files[0]), visit(link, "paused").saved_run())


@pytest.mark.parametrize("demo", demo_names())
def test_a_released_link_replays_to_its_released_run(visit, demo):
    released = ROOT / "tests/fixtures/released/1"
    if not (released / f"{demo}.link").exists():
        pytest.skip("This demo came after format 1.")
    panel = visit(f"{demo}/#{(released / f'{demo}.link').read_text().strip()}", "paused")
    assert same_weights(panel.saved_run(), untaught.load(released / f"{demo}.npz"))


def test_bad_values_are_named_and_the_rest_applies(visit):
    panel = visit("agreement/#seed=4&heads=9&step=99999999&trap=<img src=x onerror=alert(1)>&colour=red")
    for named in ("heads must be", "step must be", "<img src=x onerror=alert(1)>", "colour"):
        expect(panel.part("notice")).to_contain_text(named)
    expect(panel.root.locator("img")).to_have_count(0)
    panel.shows("seed", 4).shows("parameters", 2836).shows("examples", 0)


def test_a_link_to_a_long_run_waits_to_be_started(visit):
    panel = visit("workshop/#layers=4&width=128&steps=3000&step=9000")
    expect(panel.part("notice")).to_contain_text("Press Begin to start it.")
    panel.shows("examples", 0)


def test_run_files_go_both_ways_and_bad_ones_lose_nothing(visit, tmp_path):
    native = untaught.Run("agreement", seed=8, heads=2).train(40)
    native.save(tmp_path / "good.npz")
    content = (tmp_path / "good.npz").read_bytes()
    panel = visit("agreement/")
    panel.part("run-file").set_input_files(tmp_path / "good.npz")
    assert same_weights(panel.shows("examples", 640).saved_run(), native)

    newer, foreign = io.BytesIO(), io.BytesIO()
    np.savez(newer, header=np.frombuffer(b'{"format": "untaught-run", "version": 99}', np.uint8))
    zipfile.ZipFile(foreign, "w").close()
    refused = {
        "cut short": content[:2000],
        "not an Untaught run file": foreign.getvalue(),
        "newer Untaught": newer.getvalue(),
        "belongs to the clockwork demo": untaught.Run("clockwork").to_bytes(),
    }
    for message, buffer in refused.items():
        panel.part("run-file").set_input_files({"name": "run.npz", "mimeType": "", "buffer": buffer})
        expect(panel.part("shared")).to_contain_text(message)

    continued = panel.press("Step").shows("examples", 656).saved_run()
    np.testing.assert_allclose(continued.model.W_E, native.train(1).model.W_E, atol=1e-5)


def test_curves_as_csv_and_the_script_that_repeats_the_run(visit):
    panel = visit(f"agreement/#{CHANGED_AGREEMENT}", "paused")
    rows = list(csv.DictReader(panel.download("Curves as CSV").open()))
    assert [int(row["examples"]) for row in rows] == list(range(0, 1921, 80))
    assert float(rows[-1]["trap_accuracy"]) == panel.metric("trap_accuracy")

    panel.root.get_by_text("Show the Python").click()
    expect(panel.part("python")).to_contain_text("class AgreementModel(Model):")
    expect(panel.part("script")).to_contain_text("run.change(trap=0.1)")
    script = panel.part("script").inner_text() + "print(run.metrics()['subject_attention'])"
    printed = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert float(printed.splitlines()[-1]) == pytest.approx(panel.metric("subject_attention"), abs=1e-3)


@pytest.mark.parametrize("demo", ["agreement", "dice"])
def test_every_figure_saves_as_a_picture(visit, demo):
    panel = visit(f"{demo}/#step=10", "paused")
    for button in panel.page.locator("[data-save=svg]").all():
        picture = ElementTree.parse(panel.download(button))
        assert len(picture.findall(".//{*}text")) > 5
    png = panel.download(panel.page.locator("[data-save=png]").first).read_bytes()
    assert png.startswith(b"\x89PNG")
    assert len(png) > 10_000
