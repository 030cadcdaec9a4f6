#!/usr/bin/env python3
"""Runs the tests, first setting up whatever they need: run_tests.py [PYTEST ARGUMENT...]"""

import os
import sys

import environment
import qt_libraries

if __name__ == "__main__":
    python = environment.prepare(dev=True)
    qt_libraries.ensure(python, window=os.environ.get("DEG_TEST_QT_PLATFORM") == "xcb")
    os.chdir(environment.ROOT)
    environment.hand_over(python, "-m", "pytest", *sys.argv[1:])
