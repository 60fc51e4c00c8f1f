from untaught.nn.kernels.compile import HERE, compile_kernels


def test_the_committed_kernels_are_what_the_sources_compile_to(tmp_path):
    compile_kernels(tmp_path / "kernels.wasm")
    same = (tmp_path / "kernels.wasm").read_bytes() == (HERE / "kernels.wasm").read_bytes()
    assert same, "Run `python -m untaught.nn.kernels.compile` and commit kernels.wasm."


def test_kernels_equal_numpy(in_pyodide):
    in_pyodide("run_pytest.py", "/tests/wasm/inside", "test_kernels.py")
