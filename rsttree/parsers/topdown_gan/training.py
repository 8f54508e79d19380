"""The training loop: optimisation, weight averaging, and checkpoints from which a killed run goes on unchanged."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import ceil

import numpy as np
import torch

from rsttree.errors import RstError
from rsttree.parsers.protocol import Run
from rsttree.parsers.topdown_gan.model import Model
from rsttree.parsers.topdown_gan.supervision import Example, losses
from rsttree.parsers.topdown_gan.weights import pretrained_part

_RISING_SHARE = 0.05  # of all steps, over which the learning rate rises before it falls
_SAMPLE_FOR_STATISTICS = 16


class Trainer:
    def __init__(self, model: Model, examples: Sequence[Example], run: Run) -> None:
        self.model, self.config, self.examples, self.run = model, model.config, examples, run
        self.steps_an_epoch = ceil(len(examples) / self.config.batch_size)
        self.checkpoint = run.workspace / "checkpoint.pt"
        self.weights = model.learned()
        trained = {name: weight for name, weight in self.weights.items() if weight.requires_grad}
        pretrained = pretrained_part(trained)
        self.parameters = list(trained.values())
        self.averages = [parameter.detach().clone() for parameter in self.parameters]
        groups = [
            {
                "params": [trained[name] for name in trained if name not in pretrained],
                "peak": self.config.learning_rate,
            },
            {"params": list(pretrained.values()), "peak": self.config.encoder_learning_rate, "weight_decay": 0.0},
        ]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=self.config.weight_decay, fused=True)

    def train(self, after_epoch: Callable[[int, Mapping[str, float]], None]) -> None:
        """`after_epoch` is called with the model in evaluation mode and its averaged weights in place."""
        self._prepare_encoder()
        for epoch in range(self._restore() + 1, self.config.epochs + 1):
            mean_losses = self._train_epoch(epoch)
            with self._averaged():
                after_epoch(epoch, mean_losses)
            self._save(epoch)

    def _prepare_encoder(self) -> None:
        model = self.model.eval()
        if not self.config.fine_tune:
            model.cache = {}
            for example in self.run.track(self.examples, "encoding"):
                model.states_of(example.pieces)
        sample = self.examples[:: ceil(len(self.examples) / _SAMPLE_FOR_STATISTICS)]
        model.segmenter.standardise_like(torch.cat([model.states_of(example.pieces) for example in sample]).float())

    def _train_epoch(self, epoch: int) -> dict[str, float]:
        random = np.random.default_rng([self.config.seed, epoch])  # by epoch, so that a resumed run draws the same
        torch.manual_seed(int(random.integers(2**62)))
        batches = np.array_split(random.permutation(len(self.examples)), self.steps_an_epoch)
        weight = {"segmentation": self.config.segmentation_weight, "split": self.config.split_weight, "label": 1.0}
        totals: Counter[str] = Counter()
        self.model.train()
        description = f"epoch {epoch}/{self.config.epochs}"
        for step, batch in enumerate(self.run.track(batches, description), (epoch - 1) * self.steps_an_epoch + 1):
            found = losses(self.model, [self.examples[index] for index in batch], random)
            loss = torch.stack([weight[name] * value for name, value in found.items()]).sum()
            if not loss.isfinite():
                raise RstError(f"training diverged in epoch {epoch}; start again with a lower learning rate")
            loss.backward()
            self._update(step)
            totals.update({name: value.item() for name, value in found.items()})
        self.model.eval()
        return {name: total / len(batches) for name, total in totals.items()}

    @torch.no_grad()
    def _update(self, step: int) -> None:
        done = step / (self.steps_an_epoch * self.config.epochs + 1)
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * min(done / _RISING_SHARE, (1 - done) / (1 - _RISING_SHARE))
        torch.nn.utils.clip_grad_norm_(self.parameters, 1.0, foreach=True)
        self.optimizer.step()
        self.optimizer.zero_grad()
        memory = min(self.config.averaging, step / (step + 9))  # short at first, to forget the random start
        for average, parameter in zip(self.averages, self.parameters, strict=True):
            average.lerp_(parameter, 1 - memory)

    @contextmanager
    def _averaged(self) -> Iterator[None]:
        def swap() -> None:
            for average, parameter in zip(self.averages, self.parameters, strict=True):
                average.data, parameter.data = parameter.data, average.data

        swap()
        yield
        swap()

    def _save(self, epoch: int) -> None:
        partial, optimizer = self.checkpoint.with_suffix(".partial"), self.optimizer.state_dict()
        torch.save(
            {"epoch": epoch, "weights": self.weights, "averages": self.averages, "optimizer": optimizer}, partial
        )
        partial.replace(self.checkpoint)

    def _restore(self) -> int:
        """Take up the checkpoint, if there is one, and say how many epochs it has done."""
        if not self.checkpoint.exists():
            return 0
        state = torch.load(self.checkpoint, map_location=self.parameters[0].device, weights_only=True)
        self.model.load_state_dict(state["weights"], strict=False)
        self.optimizer.load_state_dict(state["optimizer"])
        self.averages = state["averages"]
        return int(state["epoch"])
