import json
from urllib.parse import urlencode

import pytest

from support import library
from untaught import folders
from untaught.cli import main
from untaught.ledger import measure, report
from untaught.ledger.claims import PERCENT, Claim
from untaught.publish.places import SITE
from untaught.training.experiment import VERSION


def test_claims_that_fail_are_reported_as_plainly_as_those_that_hold():
    claim = Claim("key", "It learns", "100%", "trial", "seen", PERCENT, 0.9)
    outcomes = {"always": [1.0, 0.95], "sometimes": [0.2, 1.0, None, 0.9], "never": [0.1, 0.3]}
    ledger = {key: {"section": "All", **measure.tally(claim, values)} for key, values in outcomes.items()}
    assert report.markdown(ledger).splitlines()[-3:] == [
        "| It learns | 100% | 97.5% [95% to 100%] | ≥ 90% | 2 of 2 | holds |",
        "| It learns | 100% | 90% [20% to 100%] | ≥ 90% | 2 of 4 | varies |",
        "| It learns | 100% | 20% [10% to 30%] | ≥ 90% | 0 of 2 | fails |",
    ]
    assert report.Quotes(ledger).count("sometimes") == "2 of 4 runs"


ARTICLES = [folders.load(name, "claims") for name in folders.names() if folders.has(name, "claims")]


PUBLISHED = json.loads((SITE / "results.json").read_bytes())


def as_link(settings):
    return urlencode({"v": VERSION} | settings)


def test_reproduce_measures_claims_and_prints_only_json(capsys):
    assert main(["reproduce", str(folders.place("clockwork")), "--seeds", "1", "--jobs", "1", "--json"]) == 0
    ledger = json.loads(capsys.readouterr().out)
    assert ledger["clockwork_loss"]["holds_in_seeds"] == [1]
    assert ledger["bigram"]["holds_in_seeds"] == []


@pytest.mark.parametrize(
    ("article", "trial"),
    [
        ("agreement", "agreement"),
        ("dice", "muon"),
        ("rule", "muon"),
        ("grammar", "two layers"),
        ("induction", "again"),
    ],
)
def test_a_trial_observes_all_that_its_claims_read(article, trial, monkeypatch):
    module = folders.load(article, "claims")
    if trial == "muon":  # the run that many other tests use
        monkeypatch.setattr(module, "train", lambda demo, **chosen: library.trained(demo, as_link(chosen)))
    seen = module.TRIALS[trial].observe(1)
    claims = [claim for rows in module.CLAIMS.values() for claim in rows if claim.trial == trial]
    # A claim that held for every seed has to hold here; one that never held must not.
    for claim in claims:
        holding, runs = len(PUBLISHED[claim.key]["holds_in_seeds"]), PUBLISHED[claim.key]["runs"]
        assert claim.holds(seen[claim.observation]) == bool(holding) or 0 < holding < runs, claim.key


def test_every_trial_serves_a_claim():
    for module in ARTICLES:
        assert {claim.trial for rows in module.CLAIMS.values() for claim in rows} == set(module.TRIALS)
