"""The cut-down runtime has all that the product needs."""


def test_the_guard_notices_a_missing_module(in_pyodide):
    done = in_pyodide("run_pytest.py", "/tests/wasm/inside", "test_guard.py")
    assert done.returncode == 0, done.stdout


def test_the_unit_tests_pass(in_pyodide):
    done = in_pyodide("run_pytest.py", "/tests/unit", "--ignore-glob=*_native.py")
    assert done.returncode == 0, done.stdout


def test_every_command_works_with_nothing_lent(in_pyodide):
    done = in_pyodide("drive_protocol.py")
    assert done.returncode == 0, done.stdout
