import pytest
import torch

from rsttree.parsers.topdown_gan.ragged import Ragged
from rsttree.parsers.topdown_gan.recurrence import run_gru


@pytest.mark.parametrize("lengths", [[1], [4], [3, 7, 1, 7, 2]])
@pytest.mark.parametrize("bidirectional", [False, True])
def test_outputs_and_gradients_are_those_of_each_row_alone(lengths, bidirectional):
    torch.manual_seed(0)
    gru = torch.nn.GRU(3, 4, bidirectional=bidirectional).double()
    inputs = torch.randn(sum(lengths), 3, dtype=torch.double, requires_grad=True)
    initial = None if bidirectional else torch.randn(len(lengths), 4, dtype=torch.double, requires_grad=True)
    ours = run_gru(gru, Ragged(lengths), inputs, initial)
    rows = enumerate(inputs.split(lengths))
    plain = torch.cat([gru(row, None if bidirectional else initial[[index]])[0] for index, row in rows])
    torch.testing.assert_close(ours, plain)

    sources, pull = [inputs, *gru.parameters(), *([] if bidirectional else [initial])], torch.randn_like(plain)
    torch.testing.assert_close(torch.autograd.grad(ours, sources, pull), torch.autograd.grad(plain, sources, pull))
