"""`python -m outplay` is the `outplay` command."""

import sys

from outplay.cli import main

if __name__ == "__main__":
    sys.exit(main())
