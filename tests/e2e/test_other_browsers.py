"""Firefox and WebKit, which Playwright cannot drive here: a page does the pressing, and posts what it got."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

import untaught
from support.panel import same_weights
from untaught.publish.build import build_site

EDITED_DICE = "v=1&seed=5&step=30&events=12:blocks.0.attn.W_O:16:32:0:64:set:0,20:W_E:0:2:0:64:scale:1.5"
CHANGED_AGREEMENT = "v=1&seed=7&heads=2&step=120&events=40:trap:0.1"
LINKS = [f"embed/dice/#{EDITED_DICE}", f"embed/agreement/#{CHANGED_AGREEMENT}"]
# Opens each link in a frame, presses Save run, and posts the file to the host.
RELAY = """<!doctype html><body><script type="module">
for (const link of LINKS) {
  const frame = Object.assign(document.createElement("iframe"), { width: 1000, height: 700 });
  frame.src = `untaught/${link}`;
  document.body.replaceChildren(frame);
  while (!frame.contentDocument?.querySelector("[data-state=paused]"))
    await new Promise((resume) => setTimeout(resume, 100));
  const body = await new Promise((saved) => {
    frame.contentWindow.URL.createObjectURL = (file) => (saved(file), "#");
    frame.contentWindow.HTMLAnchorElement.prototype.click = () => {};
    frame.contentDocument.querySelector("[data-action=save]").click();
  });
  await fetch("/", { method: "POST", body });
}
</script>""".replace("LINKS", json.dumps(LINKS))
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


# Added to a single file: presses Step, and tells the host what the panel then says.
STEP_AND_TELL = """<script>setInterval(() => {
  document.querySelector("[data-state=ready]:not([data-waiting]) [data-action=step]")?.click();
  const body = document.querySelector("[data-state=paused] [data-part=status]")?.textContent;
  if (body) fetch("HOST", { method: "POST", mode: "no-cors", body });
}, 300);</script>"""
MINI_BROWSER = next(Path("/usr/lib").glob("*/webkit2gtk-4.1/MiniBrowser"), None)


def firefox(host, home, address):
    if not shutil.which("firefox-esr"):
        pytest.skip("firefox-esr is not installed")
    (home / "user.js").write_text(FIREFOX_PREFERENCES.replace("PORT", host.url.split(":")[2].strip("/")))
    return ["firefox-esr", "--headless", "--no-remote", "--profile", home, address]


def webkit(host, home, address):
    if not (MINI_BROWSER and shutil.which("xvfb-run")):
        pytest.skip("WebKitGTK and Xvfb are not installed")
    return ["xvfb-run", "--auto-servernum", MINI_BROWSER, address]


def posts_from(command, host, home, opening, count=1):
    plain = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
    plain |= {"HOME": str(home), "LIBGL_ALWAYS_SOFTWARE": "1", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=plain, start_new_session=True, **quiet) as process:
        deadline = time.monotonic() + 180
        found = []
        while len(found) < count and time.monotonic() < deadline:
            time.sleep(0.2)
            found = [post for post in host.posts if post.startswith(opening)]
        os.killpg(process.pid, signal.SIGTERM)
    assert len(found) >= count, "The browser never finished."
    return found[:count]


@pytest.fixture(scope="module")
def in_chromium():
    """Runs by link, filled in by the first test that needs them."""
    return {}


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_it_reaches_the_same_bits_as_chromium(visit, host, site, tmp_path, in_chromium, engine):
    (site.parent / "relay.html").write_text(RELAY)
    command = engine(host, tmp_path, f"{host.url}blog/relay.html")
    for link, theirs in zip(LINKS, posts_from(command, host, tmp_path, b"PK", len(LINKS)), strict=True):
        if link not in in_chromium:
            in_chromium[link] = visit(link, "paused").saved_run()
        assert same_weights(untaught.Run.from_bytes(theirs), in_chromium[link]), link


def test_a_single_file_trains_from_disk_in_chromium_and_firefox(visit, host, tmp_path):
    build_site(tmp_path / "out", only="dice", single_file=True)
    file = tmp_path / "out/rule.html"
    assert file.stat().st_size < 12e6
    panel = visit(file.as_uri(), offline=True).press("Step").shows("examples", 8)
    links = panel.page.locator("a[href]").evaluate_all("all => all.map(a => a.getAttribute('href'))")
    assert [link for link in links if not link.startswith(("#", "https://"))] == []

    file.write_text(file.read_text("utf-8") + STEP_AND_TELL.replace("HOST", host.url), "utf-8")
    told = posts_from(firefox(host, tmp_path, file.as_uri()), host, tmp_path, b"Paused")
    assert told == [b"Paused after 8 rounds."]
