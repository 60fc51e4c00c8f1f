"""Run the script that the first argument names, with the suite's library of whole runs at hand."""

import os
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.append("/tests")

from support import library  # noqa: E402

os.environ[library.PLACE] = "/library"
del sys.argv[0]
exec(compile(Path(sys.argv[0]).read_bytes(), sys.argv[0], "exec"))
