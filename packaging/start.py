#!/usr/bin/env python3
"""Opens DEG Desk, first setting up whatever it needs: start.py [FILE...]"""

import os
import sys

import environment
import qt_libraries

if __name__ == "__main__":
    python = environment.prepare(dev=False)
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    on_wayland = bool(os.environ.get("WAYLAND_DISPLAY"))
    on_x11 = bool(os.environ.get("DISPLAY"))
    if sys.platform == "linux" and not (platform or on_wayland or on_x11):
        sys.exit(f"There is no display for the window. Without one, use {python.parent}/deg fill.")
    qt_libraries.ensure(python, window=platform.startswith("xcb") or (on_x11 and not platform))
    launch = "import sys; from deg_app.main import main; sys.argv[0] = 'deg-desk'; sys.exit(main())"
    # -P keeps the caller's folder, which may hold anything, off the import path.
    environment.hand_over(python, "-P", "-c", launch, *sys.argv[1:])
