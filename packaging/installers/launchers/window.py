"""The frozen `deg-desk`."""

import multiprocessing
import os
import sys

from deg_app.main import main


def _restore_environment() -> None:
    """Or a PDF viewer or file manager that the window opens would load the bundle's libraries."""
    os.environ.pop("QT_PLUGIN_PATH", None)
    os.environ.pop("LD_LIBRARY_PATH", None)  # This process's loader has read it already.
    if original := os.environ.get("LD_LIBRARY_PATH_ORIG"):
        os.environ["LD_LIBRARY_PATH"] = original


if __name__ == "__main__":
    multiprocessing.freeze_support()  # Python's resource tracker is this program, started again.
    if sys.platform == "linux":
        _restore_environment()
    sys.exit(main())
