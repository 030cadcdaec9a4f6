"""The frozen `deg`."""

import multiprocessing
import sys

from deg.cli.main import main

if __name__ == "__main__":
    multiprocessing.freeze_support()  # A worker process is this program, started again.
    sys.exit(main())
