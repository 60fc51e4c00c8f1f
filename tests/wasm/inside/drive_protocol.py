"""Give every command, and ask for every view and job, with nothing but the cut-down runtime to import from.

The argument is the file of a trained dice run.
"""

import base64
import json
import sys
from pathlib import Path

from untaught.browser import jobs, protocol
from untaught.browser.session import Session
from untaught.browser.views import VIEWS
from untaught.training.demos import demo_names
from untaught.articles.workshop.presets import PRESETS

INSTRUMENTS = ("walk", "heads", "lens", "ablation", "sheet")
GAME = ("circle", "baselines", "corpus", "swap")
VIEWS_OF = {
    "agreement": ("sentence", "worked", "fronted", "influence", "map"),
    "clockwork": (*GAME, "stream"),
    "dice": (*GAME, *INSTRUMENTS, "formulas", "hunt"),
    "noisy-dice": ("odds", "noise"),
    "workshop": (*INSTRUMENTS, "world", "learned", "estimate"),
}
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


def look(demo):
    views = {view: {"check": True} if view == "formulas" else {} for view in (*VIEWS_OF[demo], "script")}
    reply = send(demo, views=views)
    assert all("error" not in reply["views"][view] for view in views), reply


def finish(demo, job):
    command(demo, "start_job", name=job, settings={"seed": 1})
    while not (report := command(demo, "continue_job", name=job, seconds=1))["done"]:
        pass
    return report["found"]


def train_edit_and_export(demo):
    command(demo, "open", link="#seed=2&unknown=%E2%9C%93")
    command(demo, "advance", steps=2, seconds=60)
    command(demo, "pause")
    command(demo, "step")
    look(demo)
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
    command(demo, "open", link=command(demo, "link"))


def bring_own_data():
    command("workshop", "restart", settings={"width": 16, "layers": 1})
    for name in PRESETS:
        command("workshop", "use_preset", name=name)
        look("workshop")
    for name, text in FILES.items():
        command("workshop", "use_data", content=base64.b64encode(text.encode()).decode(), name=name)
        command("workshop", "open", link=command("workshop", "link"))
        look("workshop")
    command("workshop", "try_text", text="cat 1 is")


def do_jobs():
    """Each is made as short as it can be while still reaching its last line."""
    jobs.SEEDS, jobs.MAP_SEEDS, jobs.MAP_TRAPS, jobs.MAP_HEADS, jobs.NOISES = 1, 1, (0.5,), (2,), (0.1,)
    vars(sys.modules["untaught.probes.calling.hunt"]).update(SEARCH_ROUNDS=16, SWEEP_ROUNDS=1, FRESH_ROUNDS=16)
    recipe = sys.modules["untaught.training.recipes"].MUON
    assert set(jobs.SWEEPS) == {"seeds", "map", "noise"}
    finish("agreement", "seeds")
    finish("agreement", "map")
    command("dice", "load", content=base64.b64encode(Path(sys.argv[1]).read_bytes()).decode())
    look("dice")
    assert "subspaces" in finish("dice", "hunt")
    object.__setattr__(recipe, "steps", 2)
    finish("noisy-dice", "noise")
    command("dice", "end_job", name="hunt")


for each in demo_names():
    train_edit_and_export(each)
command("agreement", "change", name="trap", value=0.15)
bring_own_data()
do_jobs()

commands = {name for name in vars(Session) if not name.startswith("_")} - {"metrics", "frame"}
assert not commands - used, f"Commands that were never given: {commands - used}"
unseen = set(VIEWS).difference(["script"], *VIEWS_OF.values())
assert not unseen, f"Views that were never asked for: {unseen}"
