"""Scripts, CSV, plots and the notebook summary."""

import csv
import math
import re

import pytest

import untaught
from unit.helpers import TINY, eventful_run, fingerprint, tiny_eventful_run
from untaught import Run, UntaughtError
from untaught.training import exports

MARKUP = '<script>"&'
RUNS = {
    "changes and edits": eventful_run,
    "inline game": lambda: tiny_eventful_run("teams"),
    "awkward text": lambda: Run("workshop", data="it's\n\"é\"\na\\b\n猫\n'''\n", **TINY).train(2),
    "data in the run file": lambda: tiny_eventful_run("pairs"),
}


def executed(script):
    names = {}
    exec(script, names)
    return names["run"]


def points(svg):
    lines = re.findall(r'<polyline points="([^"]*)"', svg)
    return [[tuple(map(float, point.split(","))) for point in line.split()] for line in lines]


@pytest.fixture(scope="module")
def run_with_awkward_groups():
    groups = ['"<script>""&"', "=1+1"]
    rows = "".join(f"<script> {i},=1+1 {i},{groups[i % 2]}\n" for i in range(12))
    return Run("workshop", data="good,bad,group\n" + rows, **TINY).train(2)


@pytest.mark.parametrize("make", RUNS.values(), ids=RUNS)
def test_the_script_repeats_the_run(make, tmp_path, monkeypatch, capsys):
    run = make()
    monkeypatch.chdir(tmp_path)
    run.save(f"{exports.file_stem(run)}.npz")
    assert fingerprint(executed(exports.script(run))) == fingerprint(run)
    assert capsys.readouterr().out == f"{run.metrics()}\n"


def test_the_script_of_an_untrained_run_trains_it_to_the_end(trained_agreement):
    assert fingerprint(executed(exports.script(Run("agreement")))) == fingerprint(trained_agreement)


def test_the_csv_holds_the_history_unrounded(trained_agreement):
    rows = csv.DictReader(exports.curves_csv(trained_agreement).splitlines())
    history = [
        {name: float(row[name]) for name in record}
        for row, record in zip(rows, trained_agreement.history, strict=True)
    ]
    assert history == trained_agreement.history


def test_the_csv_records_the_settings_and_the_edits():
    rows = list(csv.DictReader(exports.curves_csv(eventful_run()).splitlines()))
    assert [(row["seed"], row["trap"], row["edits"]) for row in (rows[0], rows[-1])] == [
        ("7", "0.15", "0"),
        ("7", "0.9", "3"),
    ]


def test_the_script_refuses_the_data_of_an_earlier_download(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = tiny_eventful_run("pairs")
    tiny_eventful_run("animals").save(f"{exports.file_stem(run)}.npz")
    with pytest.raises(AssertionError, match="holds other data"):
        executed(exports.script(run))


def test_a_heat_map_has_a_cell_for_each_number_and_keeps_names_as_text():
    svg = untaught.heatmap([[1, -2], [0, 0.5]], rows=[MARKUP, "b"]).svg
    assert re.findall(r'fill-opacity="([\d.]+)"', svg) == ["0.500", "1.000", "0.000", "0.250"]
    assert "<script" not in svg
    with pytest.raises(UntaughtError, match="all of one length"):
        untaught.heatmap([[1], [1, 2]])


def test_a_group_name_is_never_a_spreadsheet_formula(run_with_awkward_groups):
    header = next(csv.reader(exports.curves_csv(run_with_awkward_groups).splitlines()))
    assert {"pair_accuracy:=1+1", f"pair_accuracy:{MARKUP}"} <= set(header)
    assert all(cell[0].isalpha() for cell in header)


def test_markup_stays_text(run_with_awkward_groups):
    html = run_with_awkward_groups._repr_html_()
    by_group = run_with_awkward_groups.plot(f"pair_accuracy:{MARKUP}").svg
    for shown in (html, by_group, untaught.plot({"a": [1, 2]}, xlabel=MARKUP).svg):
        assert "<script" not in shown
        assert "&lt;script&gt;&quot;&amp;" in shown


def test_a_run_displays_as_a_summary_with_its_curves(trained_agreement):
    html = trained_agreement._repr_html_()
    assert "Run agreement (seed=1, trap=0.5" in html
    assert "<th>parameters</th><td>2,836</td>" in html
    assert "sentences seen" in html
    assert [len(line) for line in points(html)] == [61, 61]


def test_a_plot_is_to_scale_and_skips_what_is_not_finite():
    (line,) = points(untaught.plot({"y": [0, 5, math.nan, 10]}, x=[0, 1, 2, 4])._repr_svg_())
    (left, bottom), middle, (right, top) = line
    assert left < right
    assert top < bottom
    assert middle == pytest.approx((left + (right - left) / 4, (top + bottom) / 2), abs=0.1)


@pytest.mark.parametrize(
    "values", [[3], [0, 0], [-2, -2], [1e30, 1e30], [1, 1 + 2e-16], [1e-9, 3e-9], [-1e300, 1e300]]
)
def test_any_range_fits_inside_the_picture(values):
    (line,) = points(untaught.plot({"y": values}).svg)
    assert len(line) == len(values)
    assert all(0 < x < 520 and 0 < y < 280 for x, y in line)


@pytest.mark.parametrize(
    ("curves", "x", "message"),
    [
        ({}, None, "nothing to plot"),
        ({"y": [math.inf]}, None, "nothing to plot"),
        ({"y": [1]}, [1, 2], "2 values"),
    ],
)
def test_what_cannot_be_plotted_is_explained(curves, x, message):
    with pytest.raises(UntaughtError, match=message):
        untaught.plot(curves, x)
