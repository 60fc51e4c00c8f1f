import json

from untaught.cli import main
from untaught.ledger import measure, report
from untaught.ledger.claims import CLAIMS, PERCENT, Claim
from untaught.ledger.trials import TRIALS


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


def test_reproduce_measures_claims_and_prints_only_json(monkeypatch, capsys):
    chosen = ("agreement", "clockwork", "muon")
    claims = {name: [claim for claim in rows if claim.trial in chosen] for name, rows in CLAIMS.items()}
    monkeypatch.setattr(measure, "TRIALS", {name: TRIALS[name] for name in chosen})
    monkeypatch.setattr(measure, "CLAIMS", claims)
    assert main(["reproduce", "--seeds", "1", "--jobs", "1", "--json"]) == 0
    ledger = json.loads(capsys.readouterr().out)
    assert ledger["learns"]["holds_in_seeds"] == ledger["muon_val_loss"]["holds_in_seeds"] == [1]
    assert ledger["bigram"]["holds_in_seeds"] == []


def test_every_trial_serves_a_claim():
    assert {claim.trial for rows in CLAIMS.values() for claim in rows} == set(TRIALS)
