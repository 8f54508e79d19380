"""The adversary of section 4: a discriminator that tells the diagram of a gold tree from the parser's."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from rsttree.core.diagram import BACKGROUND, UNLABELLED, Splits, diagram
from rsttree.parsers.topdown_gan.config import TopDownConfig
from rsttree.parsers.topdown_gan.decoding import Forced
from rsttree.parsers.topdown_gan.ragged import Ragged, put, take, upload

_POOL = 3


class Extractor(nn.Module):
    """Features of a diagram. One larger than the canvas is pooled to as many features, unless it is to be cropped."""

    def __init__(self, config: TopDownConfig) -> None:
        super().__init__()
        self.canvas, self.crop = config.canvas, config.crop
        self.convolution = nn.Conv2d(2, config.filters, (3, config.filter_width))
        rows, columns = self.canvas[0] - 2, self.canvas[1] - config.filter_width + 1
        self.grid = rows // _POOL, max(columns // _POOL, 1)
        self.size = config.filters * self.grid[0] * self.grid[1]

    def forward(self, images: Sequence[Tensor]) -> Tensor:
        return torch.stack([self._features(image) for image in images])

    def _features(self, image: Tensor) -> Tensor:
        rows, columns = (side - has for side, has in zip(self.canvas, image.shape[1:], strict=True))
        margins = (0, columns, 0, rows) if self.crop else (0, max(columns, 0), 0, max(rows, 0))
        padded = torch.stack(
            [F.pad(channel, margins, value=fill) for channel, fill in zip(image, BACKGROUND, strict=True)]
        )
        pooled: Tensor = F.adaptive_max_pool2d(self.convolution(padded).relu(), self.grid)
        return pooled.flatten()


class Adversary(nn.Module):
    def __init__(self, config: TopDownConfig, labels: int) -> None:
        super().__init__()
        self.sigmoid_loss, self.shared = config.adversarial_loss == "sigmoid", config.shared_extractor
        self.label_value = nn.Linear(labels, 1)
        self.gold_extractor = Extractor(config)
        self.predicted_extractor = Extractor(config)
        size, hidden = self.gold_extractor.size, max(self.gold_extractor.size // 2, 1)
        first, last = nn.Linear(size, hidden), nn.Linear(hidden, 1)
        self.discriminator = nn.Sequential(first, nn.LayerNorm(hidden, eps=0.8), nn.LeakyReLU(0.2), last)
        for layer in first, last, self.label_value:
            nn.init.normal_(layer.weight, std=0.02)

    def generator_parameters(self) -> list[nn.Parameter]:
        """Those that the parser's optimiser owns."""
        return [*self.label_value.parameters(), *self.predicted_extractor.parameters()]

    def discriminator_parameters(self) -> list[nn.Parameter]:
        return [*self.discriminator.parameters(), *self.gold_extractor.parameters()]

    def predicted_diagrams(self, forced: Forced) -> list[Tensor]:
        """The trees' own diagrams, with the parser's beliefs written over each span's candidates and each label."""
        decisions = Ragged([len(tree.start) for tree in forced.trees])
        values = self.label_value(forced.label_scores)[:, 0].sigmoid() * forced.label_scores.shape[1]
        beliefs = forced.split_scores.clamp_min(BACKGROUND[0])
        return [
            _overwrite(tree, beliefs[start:end], values[start:end])
            for tree, start, end in zip(forced.trees, decisions.starts, decisions.ends, strict=True)
        ]

    def judge(self, trees: Sequence[Splits]) -> Tensor:
        """How much each tree looks like a gold one."""
        images = [upload(diagram(tree), self.label_value.weight) for tree in trees]
        scores: Tensor = self.discriminator(self.gold_extractor(images))
        return scores[:, 0]

    def generator_loss(self, predicted: Sequence[Tensor]) -> Tensor:
        return self._loss(self.discriminator(self._features(predicted)), 1.0)

    def discriminator_loss(self, gold: Sequence[Splits], predicted: Sequence[Tensor]) -> Tensor:
        features = self._features([image.detach() for image in predicted])
        fake = self.discriminator(features if self.shared else features.detach())
        return self._loss(self.judge(gold), 1.0) + self._loss(fake, 0.0)

    def _features(self, predicted: Sequence[Tensor]) -> Tensor:
        features: Tensor = (self.gold_extractor if self.shared else self.predicted_extractor)(predicted)
        return features

    def _loss(self, scores: Tensor, target: float) -> Tensor:
        targets = torch.full_like(scores, target)
        return (F.binary_cross_entropy_with_logits if self.sigmoid_loss else F.mse_loss)(scores, targets) / 2


def _overwrite(tree: Splits, beliefs: Tensor, label_values: Tensor) -> Tensor:
    image = upload(diagram(tree), beliefs)
    nodes = np.flatnonzero(tree.label != UNLABELLED)
    rows = tree.depths()[nodes] * image.shape[2]
    candidates = Ragged((tree.end - tree.start - 1)[nodes])
    values = take(beliefs.flatten(), candidates.counting_from(nodes * beliefs.shape[1]))
    structure = put(image[0].flatten(), candidates.counting_from(rows + tree.start[nodes] + 1), values)
    labels = put(image[1].flatten(), rows + tree.split[nodes], take(label_values, nodes))
    return torch.stack([structure, labels]).view_as(image)
