"""The frozen `deg-desk`."""

import multiprocessing
import sys

from deg_app.main import main

if __name__ == "__main__":
    multiprocessing.freeze_support()  # Python's resource tracker is this program, started again.
    sys.exit(main())
