"""Dask runs this in each local worker as it starts."""

import signal


def dask_setup(_worker: object) -> None:
    """Ctrl-C reaches every process of the terminal; the command alone answers, by closing them."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
