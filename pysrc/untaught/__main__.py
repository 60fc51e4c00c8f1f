import sys

from untaught.cli import main

sys.exit(main())
