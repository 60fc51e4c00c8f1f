"""`untaught build`, straight from a checkout."""

import sys

from bootstrap import prepare, run

if __name__ == "__main__":
    sys.exit(run(prepare(), "-m", "untaught", "build", *sys.argv[1:]))
