"""Features whose libraries are installed only on request."""

import sys
from importlib.util import find_spec

from deg.cli.console import UsageError

_MODULES = {"serve": ("fastapi", "uvicorn"), "cluster": ("dask", "distributed", "cryptography")}


def require(extra: str, feature: str) -> None:
    if missing := [name for name in _MODULES[extra] if find_spec(name) is None]:
        command = f'"{sys.executable}" -m pip install ".[{extra}]"'
        raise UsageError(
            f"{feature} needs {', '.join(missing)}; run {command} in the DEG Desk folder"
        )
