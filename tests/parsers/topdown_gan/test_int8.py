import pytest
import torch
from torch.nn import functional as F

from rsttree.parsers.topdown_gan.int8 import Int8Linear, Int8Passage, is_quicker

pytestmark = pytest.mark.skipif(not is_quicker(torch.device("cpu")), reason="this processor runs in fp32")


def error(found, expected):
    return (found - expected).std() / expected.std()


@pytest.fixture
def layer():
    torch.manual_seed(0)
    return torch.randn(48, 64), torch.randn(48)


def test_a_feature_far_from_zero_costs_no_precision(layer):
    centre = torch.zeros(64).index_fill(0, torch.tensor(5), 300)
    inputs = torch.randn(20, 64) + centre
    assert (Int8Linear(*layer, centre)(inputs) - F.linear(inputs, *layer)).abs().max() < 0.5


def test_the_output_of_a_gelu(layer):
    inputs = F.gelu(torch.randn(20, 64) * torch.logspace(-3, 2, 20)[:, None])
    assert error(Int8Linear(*layer, None)(inputs), F.linear(inputs, *layer)) < 0.02


@pytest.mark.parametrize("sign", [1, -1])
def test_the_largest_products_do_not_overflow(sign):
    inputs, weight, zeros = torch.ones(8, 64), sign * torch.ones(64, 64), torch.zeros(64)
    torch.testing.assert_close(Int8Linear(weight, zeros, zeros)(inputs), inputs @ weight, rtol=0.02, atol=0)


def test_a_row_does_not_depend_on_the_others(layer):
    linear, inputs = Int8Linear(*layer, torch.zeros(64)), torch.randn(20, 64) * torch.logspace(-3, 3, 20)[:, None]
    assert torch.equal(linear(inputs)[:3], linear(inputs[:3]))


def test_gradients_pass(layer):
    inputs, gradient = torch.randn(2, 10, 64, requires_grad=True), torch.randn(2, 10, 48) * 1e-6
    Int8Passage(*layer, torch.zeros(64))(inputs).backward(gradient)
    assert error(inputs.grad, gradient @ layer[0]) < 0.02
