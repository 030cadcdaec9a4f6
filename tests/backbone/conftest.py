import pytest
import torch

from deg import registry
from deg.api import parse_fill_request
from deg.model.causal.backbone import Backbone

from . import tiny


@pytest.fixture(scope="session")
def llama(tmp_path_factory):
    return tiny.llama(tmp_path_factory.mktemp("llama"))


@pytest.fixture(scope="session")
def qwen(tmp_path_factory):
    return tiny.qwen(tmp_path_factory.mktemp("qwen"))


@pytest.fixture(scope="session")
def llama_gguf(llama, tmp_path_factory):
    return tiny.llama_gguf(llama, tmp_path_factory.mktemp("gguf") / "tiny.gguf")


@pytest.fixture
def load():
    """`load(path)`: registers it as "tiny", and loads it."""

    def load(path, generate=None):
        part = registry.add_model("tiny", path, replace=True).parts[0]
        return Backbone(part, torch.device("cpu"), generate)

    return load


@pytest.fixture
def ask():
    """`ask(context, properties)`: a request to "tiny"."""

    def ask(context, properties, model="tiny", **options):
        schema = {"type": "object", "properties": properties}
        body = {"context": context, "schema": schema, "model": model, "options": options}
        return parse_fill_request(body)

    return ask
