import json

import pytest

from untaught.browser.cells import MOST_CHARACTERS, run_cell


@pytest.fixture
def cell(capsys):
    """Run code, and gather what the page would be sent by kind."""

    def shown_by(code):
        run_cell(code)
        shown = {}
        for message in map(json.loads, capsys.readouterr().out.splitlines()):
            shown[message["kind"]] = shown.get(message["kind"], "") + message["text"]
        return shown

    return shown_by


def test_cells_share_names_and_show_prints_and_their_last_value(cell):
    assert cell("import sys\nword = 'é'") == {}
    assert cell("print(1)\nprint(2, file=sys.stderr)\n3\nword * 2") == {"text": "1\n2\n'éé'\n"}
    assert cell("None") == cell("# nothing") == cell("") == {}


def test_plots_and_runs_are_pictures(cell):
    plot = cell("import untaught\nuntaught.plot({'y': [1, 2]})")
    assert list(plot) == ["picture"]
    assert plot["picture"].startswith("<svg")
    run = cell("untaught.Run('agreement').train(5)")
    assert "at step 5" in run["text"]
    assert "trap_accuracy" in run["picture"]


def test_printed_text_cannot_pass_for_a_picture(cell):
    forged = json.dumps({"kind": "picture", "text": "<script>"})
    assert cell(f"print({forged!r})") == {"text": forged + "\n"}


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("input()", "Put the value in the cell"),
        ("import matplotlib.nonesuch", "untaught.plot"),
        ("1 / 0", "ZeroDivisionError"),
        ("def broken(:", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
    ],
)
def test_an_error_is_text_and_the_next_cell_works(cell, code, error):
    shown = cell(code)["error"]
    assert error in shown
    assert code in shown
    assert "run_cell" not in shown
    assert cell("1 + 1") == {"text": "2\n"}


def test_a_traceback_quotes_the_cell_that_defined_the_function(cell):
    cell("def half_of_nothing():\n    return None / 2")
    assert "return None / 2" in cell("unrelated = 1\nhalf_of_nothing()")["error"]


def test_a_flood_of_output_is_cut_off_but_its_error_still_shows(cell):
    shown = cell("for i in range(9_000): print('x' * 99)\n1 / 0")
    assert shown["text"][MOST_CHARACTERS:] == "\n[no more output is shown]\n"
    assert cell("for i in range(9_000): print()")["text"].count("\n") < 500
    assert "ZeroDivisionError" in shown["error"]
