"""Runs a schema's checks and lookups on a response, and lets them bear on its answers."""

from deg.api.checks.applying import Circumstances, apply_checks, check_answers, without_checks

__all__ = ["Circumstances", "apply_checks", "check_answers", "without_checks"]
