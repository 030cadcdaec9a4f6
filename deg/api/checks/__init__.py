"""Runs a schema's `x-deg-checks` on a response, and lets their outcomes bear on its answers."""

from deg.api.checks.applying import apply_checks, without_checks

__all__ = ["apply_checks", "without_checks"]
