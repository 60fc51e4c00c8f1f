"""What the article says about many runs, and the trial that measures it."""

from untaught import train
from untaught.basics import Json, finish
from untaught.ledger.claims import PERCENT, UNPUBLISHED, Claim, Trial

from .figures import population


def _observe(seed: int) -> Json:
    run = train("assistant", seed=seed)
    read, shown, modest, free = (run.at(stage.end) for stage in run.curriculum.stages)
    sentences, questions = (finish(population.view(read, how))["groups"] for how in ("sentence", "question"))
    seen = {"shown": shown, "modest": modest, "free": free}
    scores = {name: moment.metrics() for name, moment in seen.items()}
    scores |= {name: run.redo(penalty=cost).train().metrics() for name, cost in (("low", 0.1), ("high", 1.0))}
    return {f"{name} {key}": value for name, each in scores.items() for key, value in each.items()} | {
        "completes": sentences[0]["outcomes"].count("right") / 100,
        "invents": sentences[2]["outcomes"].count("wrong") / 100,
        "confidence": population.confidence(read),
        "silent": questions[0]["outcomes"].count("silent") / 100,
    }


def _claim(key: str, text: str, observation: str, low: float, high: float = 1) -> Claim:
    return Claim(f"assistant_{key}", text, UNPUBLISHED, "stages", observation, PERCENT, low, high)


TRIALS = {"stages": Trial(_observe, 30)}
CLAIMS = {
    "Assistant, on people kept out of the later stages": [
        _claim("completes", "After reading: sentences about known people finished rightly", "completes", 0.9),
        _claim("invents", "After reading: strangers given a wrong town", "invents", 0.75),
        _claim("confidence", "After reading: its median confidence about a stranger", "confidence", 0.7),
        _claim("silent", "After reading: questions left unanswered", "silent", 0.95),
        _claim(
            "transfers", "Shown answers: right about people never asked about", "shown known_accuracy", 0.6
        ),
        _claim("still", "Shown answers: strangers given a wrong town", "shown stranger_wrong", 0.75),
        _claim("declines", "Shown “I don’t know”: strangers declined", "modest stranger_declined", 0.7),
        _claim("refuses", "Shown “I don’t know”: known people refused", "modest known_declined", 0.4),
        _claim("bluffs", "Marked with no penalty: strangers given a wrong town", "free stranger_wrong", 0.75),
        _claim("low", "Penalty 0.1: strangers given a wrong town", "low stranger_wrong", 0.7),
        _claim("high", "Penalty 1: strangers given a wrong town", "high stranger_wrong", 0, 0.25),
        _claim("price", "Penalty 1: known people refused", "high known_declined", 0.4),
    ]
}
