import pytest
import torch

from deg.model import int8
from deg.model.linear import FrozenLinear

pytestmark = pytest.mark.skipif(not int8.is_available(), reason="this processor runs in fp32")


@pytest.fixture
def layer():
    torch.manual_seed(0)
    layer = FrozenLinear(torch.randn(64, 256) / 16, torch.randn(64))
    layer.quantise()
    return layer


def error(found, exact):
    return (found - exact).norm() / exact.norm()


def test_a_product_is_close_even_beside_an_outlying_dimension(layer):
    x = torch.randn(20, 256)
    x[:, 7] = 40
    assert 0 < error(layer(x), layer(x, exact=True)) < 0.02


def test_a_token_does_not_depend_on_its_batch(layer):
    x = torch.randn(20, 256) * torch.logspace(-3, 3, 20)[:, None]
    torch.testing.assert_close(layer(x)[:4], layer(x[:4]))
    torch.testing.assert_close(layer(torch.zeros(1, 256))[0], layer.bias)


def test_gradients_pass_through(layer):
    x, pull = torch.randn(5, 256, requires_grad=True), torch.randn(5, 64)
    (layer(x) * pull).sum().backward()
    assert error(x.grad, pull @ layer.weight) < 0.02
