import numpy as np
import pytest
import torch

import rsttree
from rsttree.parsers.topdown_gan.supervision import teach
from tests.models import STORIES

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")


@pytest.mark.parametrize("preset", [None, "paper-english"])
def test_the_losses_need_no_value_from_the_device(untrained, preset):
    """Tensors on the meta device have no values, so reading one back, which would stall a GPU, fails here."""
    parser, trainer = untrained(preset)
    model, adversary = parser.model.train().to("meta"), trainer.adversary.to("meta")
    losses, gold, predicted = teach(model, trainer.examples, np.random.default_rng(0), adversarial=True)
    diagrams = adversary.predicted_diagrams(predicted)
    (
        sum(losses.values()) + adversary.generator_loss(diagrams) + adversary.discriminator_loss(gold, diagrams)
    ).backward()
    assert model.segmenter.projection.weight.grad.is_meta


@needs_cuda
def test_a_step_never_waits_for_the_gpu(untrained):
    parser, trainer = untrained(device="cuda", warmup_epochs=0)
    parser.model.train()
    random = np.random.default_rng(0)
    trainer.step(1, trainer.examples, random)
    torch.cuda.set_sync_debug_mode("error")
    try:
        losses = trainer.step(2, trainer.examples, random)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert all(loss.is_cuda and loss.isfinite() for loss in losses.values())


@needs_cuda
@pytest.mark.parametrize("preset", [None, "frozen"])
def test_a_model_trained_on_a_gpu_parses_alike_on_the_cpu(tiny_corpus, tiny_settings, tmp_path, preset):
    settings = tiny_settings | {"batch_size": 2}
    on_gpu = rsttree.train("topdown-gan", tiny_corpus, tmp_path, preset=preset, settings=settings, device="cuda")
    for model in on_gpu, rsttree.load(tmp_path, "cpu"):
        assert rsttree.evaluate(STORIES, model.pipe(tree.text for tree in STORIES)).parseval.full.f1 == 100


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a CUDA device")
def test_asking_for_a_missing_gpu(tiny_model):
    with pytest.raises(rsttree.RstError, match="no CUDA device"):
        rsttree.load(tiny_model, "cuda")
