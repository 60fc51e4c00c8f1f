"""What a panel asks of the real worker: views, long jobs and restarts."""

from contextlib import contextmanager

from tests.bench.stage import Figure, call

DICE_VIEWS = ("walk", "heads", "lens", "swap", "sheet", "corpus", "ablation")
RESTARTS, SETTLING_RESTARTS = 50, 5


@contextmanager
def opened(stage, demo):
    """Yields a function that gives the worker a command, and returns its reply, time and memory."""

    def ask(command=None, views=None, **args):
        request = {"demo": demo, "command": command, "args": args}
        answer = call(page, "ask", request if views is None else request | {"views": views})
        reply = answer["result"]
        for part in (reply, *reply.get("views", {}).values()):
            if "error" in part:
                raise SystemExit(part["error"])
        return answer

    with stage.page() as page:
        call(page, "startOurs", stage.runtime)
        ask("open", link="seed=1")
        yield ask


def train(ask):
    while ask("advance", {}, steps=10_000, seconds=1)["result"]["frame"]["training"]:
        pass


def _job_seconds(ask, name):
    ms, done = ask("start_job", name=name, settings={"seed": 1})["ms"], False
    while not done:
        answer = ask("continue_job", name=name, seconds=0.1)
        ms, done = ms + answer["ms"], answer["result"]["result"]["done"]
    return ms / 1000


def views(stage):
    with opened(stage, "dice") as ask:
        train(ask)
        for view in DICE_VIEWS:
            times = sorted(ask(views={view: {}})["ms"] for _ in range(5))
            yield Figure(f"Dice view: {view}", times[2], "ms", "≈ 100")


def jobs(stage):
    with opened(stage, "agreement") as ask:
        yield Figure("Twenty agreement seeds, one worker", _job_seconds(ask, "seeds"), "s", "≈ 10")
    with opened(stage, "dice") as ask:
        train(ask)
        yield Figure("The hunt", _job_seconds(ask, "hunt"), "s", "< 60")
        yield Figure("Memory after a dice run and the hunt", ask()["memory"] / 1e6, "MB", "< 200")


def memory(stage):
    with opened(stage, "dice") as ask:
        sizes = []
        for seed in range(RESTARTS):
            ask("restart", settings={"seed": seed})
            sizes.append(ask("advance", {"walk": {}, "sheet": {}}, steps=10, seconds=10)["memory"] / 1e6)
    yield Figure(f"Memory after {SETTLING_RESTARTS} restarts", sizes[SETTLING_RESTARTS - 1], "MB", "< 200")
    yield Figure(f"Memory after {RESTARTS} restarts", sizes[-1], "MB", "no more")
