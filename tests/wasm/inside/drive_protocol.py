"""Give every command with nothing but the cut-down runtime to import from.

The test of the stored data covers the articles' figures. The workshop has none stored, so its are here.
"""

import base64
import json

from untaught.articles.workshop.presets import PRESETS
from untaught.browser import protocol
from untaught.browser.session import Session
from untaught.training.demos import demo_names

GENERAL = ("machine", "walk", "heads", "lens", "ablation", "sheet", "inventions", "loss", "script")
WORKSHOP = (*GENERAL, *(f"workshop/{name}" for name in ("world", "learned", "estimate", "scores")))
FILES = {
    "lines.txt": "\ufeff" + "".join(f"café number {n} is open\n" for n in range(30)),
    "pairs.csv": "good,bad\n" + "".join(f'"cat {n} is","cat {n} are"\n' for n in range(30)),
    "pairs.jsonl": "".join(f'{{"good": "cat {n} is", "bad": "cat {n} are"}}\n' for n in range(30)),
}
used = set()


def send(demo, **request):
    return json.loads(protocol.handle(json.dumps({"demo": demo, **request})))


def command(demo, command, /, **args):
    used.add(command)
    reply = send(demo, command=command, args=args)
    assert "error" not in reply, reply
    return reply["result"]


def look(demo, figures, **wish):
    for figure in figures:
        answer = {"progress": 0}
        while "progress" in answer:
            answer = send(demo, views={"it": {"figure": figure, **wish}})["views"]["it"]
        assert "data" in answer, (demo, figure, answer)


def train_edit_and_export(demo):
    command(demo, "open", link="#seed=2&unknown=%E2%9C%93")
    command(demo, "advance", steps=2, seconds=60)
    command(demo, "pause")
    command(demo, "step")
    look(demo, ["machine", "step", "script"], at=1)
    overflow = {"weight": "W_E", "action": "set", "value": 1e38, "rows": (0, 4), "columns": (0, 8)}
    command(demo, "edit", **overflow)
    command(demo, "undo", everything=True)
    command(demo, "edit", **overflow)
    command(demo, "step")
    assert send(demo, views={})["frame"]["fault"]
    command(demo, "recover")
    command(demo, "csv")
    command(demo, "load", content=command(demo, "save"))
    assert "error" in send(demo, command="load", args={"content": command(demo, "save")[:4000]})
    command(demo, "open", link=command(demo, "link")["link"])
    command(demo, "replay")


def bring_own_data():
    command("workshop", "restart", settings={"width": 16, "layers": 1})
    for name in PRESETS:
        text = command("workshop", "call", figure="workshop/world", function="preset", args={"name": name})
        command("workshop", "use_data", text=text)
        look("workshop", WORKSHOP)
    for text in FILES.values():
        command("workshop", "use_data", content=base64.b64encode(text.encode()).decode())
        command("workshop", "open", link=command("workshop", "link")["link"])
        look("workshop", WORKSHOP)
    command("workshop", "try_text", text="cat 1 is")


def do_long_work():
    task = {"name": "Ann", "link": "https://example.org/agreement/#step=5"}
    assert "error" not in command("agreement", "rehearse", figure="teach/overlay")
    answer = command("agreement", "work", asker="a", figure="teach/overlay", task=task)
    while "progress" in answer:
        answer = command("agreement", "go_on", asker="a")
    assert answer["data"]["name"] == "Ann"
    command("dice", "act", figure="rewrite", args={"targets": list(range(10)), "favoured": [0]})
    command("dice", "hold", asker="b", figure="table")
    while "progress" in (answer := command("dice", "go_on", asker="b")):
        pass
    assert "data" in answer, answer


for each in demo_names():
    train_edit_and_export(each)
command("agreement", "change", name="trap", value=0.15)
bring_own_data()
do_long_work()

failed = send("dice", views={"bad": {"figure": "lens", "args": {"colour": 1}}})
assert "colour" in failed["views"]["bad"]["error"], "A figure's own fault has to stay its own."
commands = {name for name in vars(Session) if not name.startswith("_")} - {"obey", "now", "look", "frame"}
assert not commands - used, f"Commands that were never given: {commands - used}"
