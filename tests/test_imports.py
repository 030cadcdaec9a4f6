import subprocess
import sys

import pytest


def backbone_libraries_after(code):
    probe = f"import sys; {code}; print(*{{'gguf', 'peft'}} & {{*sys.modules}})"
    return subprocess.check_output([sys.executable, "-c", probe], text=True).split()


def test_the_libraries_for_backbones_are_not_imported_with_the_program():
    modules = "deg.cli.main, deg.engine.engine, deg.model.causal.adapters, deg_app.window"
    assert backbone_libraries_after(f"import {modules}") == []
    assert backbone_libraries_after("import deg.registry.gguf_file") == ["gguf"]


@pytest.mark.models
def test_the_default_model_fills_without_them():
    """The choice loads transformers, parts of which import them."""
    schema = {"properties": {"item": {"type": "string"}, "mood": {"enum": ["pleased", "angry"]}}}
    fill = f"deg.fill('The kettle leaked, and I am furious.', {schema})"
    assert backbone_libraries_after(f"import deg; {fill}; sys.modules['transformers']") == []
