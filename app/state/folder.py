"""The folder of this computer's settings, logs and untitled projects."""

import os
from pathlib import Path

import platformdirs


def state_folder() -> Path:
    chosen = os.environ.get("DEG_DESK_STATE")
    return Path(chosen) if chosen else platformdirs.user_data_path("deg-desk", appauthor=False)
