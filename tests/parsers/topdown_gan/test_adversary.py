import numpy as np
import pytest
import torch
from hypothesis import given
from torch.nn import functional as F

from rsttree import binarize
from rsttree.core.diagram import Splits, diagram, label_set
from rsttree.parsers.registry import make_config
from rsttree.parsers.topdown_gan import TopDownParser
from rsttree.parsers.topdown_gan.adversary import Adversary, Extractor
from rsttree.parsers.topdown_gan.config import TopDownConfig
from rsttree.parsers.topdown_gan.decoding import Forced
from rsttree.parsers.topdown_gan.supervision import teach
from tests.trees import chain, trees

RANDOM = np.random.default_rng(0)


def snapshot(trainer):
    modules = {"parser": trainer.model, **dict(trainer.adversary.named_children())}
    return {name: torch.cat([p.detach().flatten() for p in module.parameters()]) for name, module in modules.items()}


def changed(before, after):
    return {name for name in before if not torch.equal(before[name], after[name])}


@given(trees().filter(lambda tree: tree.branches).map(binarize))
def test_a_confident_correct_parser_draws_the_gold_structure(tree):
    labels = label_set([tree])
    splits = Splits.of(tree, labels)

    def structure(choices):
        scores = (100.0 * F.one_hot(torch.from_numpy(choices), len(tree.edus))).log_softmax(1)
        forced = Forced([splits], scores, torch.zeros(len(choices), len(labels)))
        return Adversary(TopDownConfig(), len(labels)).predicted_diagrams(forced)[0][0].detach().numpy()

    right = splits.split - splits.start - 1
    np.testing.assert_allclose(structure(right), diagram(splits)[0], atol=1e-6)
    assert not np.allclose(structure(right + 1), diagram(splits)[0])


@pytest.mark.parametrize(("preset", "size"), [("paper-english", 48), ("paper-xlnet", 2496), ("paper-chinese", 64)])
def test_features_number_as_in_the_paper_at_any_size(preset, size):
    extractor = Extractor(make_config(TopDownParser, preset, {}))
    images = [torch.from_numpy(diagram(Splits.of(chain(edus), ["NS:elaboration"]))) for edus in (2, 150)]
    assert extractor(images).shape == (2, size)


@pytest.mark.parametrize("crop", [False, True])
def test_cells_beyond_the_canvas_count_unless_it_crops(crop):
    torch.manual_seed(0)
    image = torch.zeros(2, 60, 200)
    marked = image.clone()
    marked[:, 50, 150] = 9
    plain_features, marked_features = Extractor(TopDownConfig(crop=crop))([image, marked])
    assert torch.equal(plain_features, marked_features) == crop


@pytest.mark.parametrize("settings", [{}, {"forced_diagram": False}, {"adversarial_loss": "sigmoid"}], ids=str)
def test_the_generator_loss_reaches_the_parser(untrained, settings):
    parser, trainer = untrained(**settings)
    lesson = teach(parser.model, trainer.examples, RANDOM, adversarial=True)
    trainer.adversary.generator_loss(trainer.adversary.predicted_diagrams(lesson.predicted)).backward()
    network, encoder = parser.model.network, parser.model.encoder
    for module in network.split_scorer, network.label_scorers, network.decoder, encoder.model:
        assert any(weight.grad is not None and weight.grad.any() for weight in module.parameters())


@pytest.mark.parametrize(
    ("stilled", "moving"),
    [
        ("discriminator_optimizer", {"parser", "label_value", "predicted_extractor"}),
        ("optimizer", {"discriminator", "gold_extractor"}),
    ],
)
def test_each_optimiser_changes_only_its_own_parameters(untrained, stilled, moving):
    _, trainer = untrained(warmup_epochs=0, weight_decay=0)
    getattr(trainer, stilled).step = lambda: None
    before = snapshot(trainer)
    trainer.step(1, trainer.examples, RANDOM)
    assert changed(before, snapshot(trainer)) == moving


def test_the_adversary_is_idle_in_warm_up_and_then_changes_the_parser(untrained):
    def history(adversarial):
        _, trainer = untrained(adversarial=adversarial, warmup_epochs=2, epochs=3, averaging=0)
        states = [(snapshot(trainer), {})]
        trainer.train(lambda epoch, losses: states.append((snapshot(trainer), losses)))
        trainer.checkpoint.unlink()
        return zip(*states, strict=True)

    (on, losses), (off, _) = history(True), history(False)
    assert changed(on[0], on[2]) == changed(off[0], off[3]) == {"parser"}
    assert not changed(on[2], off[2])
    assert changed(on[3], off[3]) == set(on[0])
    assert losses[3].keys() - losses[2].keys() == {"generator", "discriminator"}
