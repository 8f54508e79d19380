"""The training loop: two optimisers, weight averaging, and checkpoints from which a killed run goes on unchanged."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import ceil, isfinite

import numpy as np
import torch
from torch import Tensor

from rsttree.errors import RstError
from rsttree.parsers.protocol import Run
from rsttree.parsers.topdown_gan.adversary import Adversary
from rsttree.parsers.topdown_gan.model import Model
from rsttree.parsers.topdown_gan.supervision import Example, teach

_RISING_SHARE = 0.05  # of all steps, over which the learning rate rises before it falls
_SAMPLE_FOR_STATISTICS = 16
_ENCODER_PARTS = "encoder.model.", "encoder.adapters."


class Trainer:
    def __init__(self, model: Model, examples: Sequence[Example], run: Run) -> None:
        config = model.config
        self.model, self.config, self.examples, self.run = model, config, examples, run
        self.steps_an_epoch = ceil(len(examples) / config.batch_size)
        self.checkpoint = run.workspace / "checkpoint.pt"
        self.adversary = Adversary(config, len(model.labels)).to(model.segmenter.mean.device)
        trained = {name: weight for name, weight in model.learned().items() if weight.requires_grad}
        of_encoder = {name: weight for name, weight in trained.items() if name.startswith(_ENCODER_PARTS)}
        self.parameters = [*trained.values(), *self.adversary.generator_parameters()]
        self.averages = [parameter.detach().clone() for parameter in self.parameters]
        from_scratch = [weight for name, weight in trained.items() if name not in of_encoder]
        groups = [
            {"params": from_scratch + self.adversary.generator_parameters(), "peak": config.learning_rate},
            {"params": list(of_encoder.values()), "peak": config.encoder_learning_rate, "weight_decay": 0.0},
        ]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=config.weight_decay, fused=True)
        self.discriminator_optimizer = torch.optim.Adam(
            self.adversary.discriminator_parameters(), config.discriminator_learning_rate, (0.5, 0.999), fused=True
        )
        self.loss_weights = {
            "segmentation": config.segmentation_weight,
            "pos": 1.0 if config.pos_size else config.syntax_weight,
            "function": config.syntax_weight,
            "split": config.split_weight,
            "label": 1.0,
            "generator": config.adversarial_weight,
        }

    def train(self, after_epoch: Callable[[int, Mapping[str, float]], None], until: int | None = None) -> None:
        """`after_epoch` is called with the model in evaluation mode and its averaged weights in place."""
        done = self._restore()
        self._prepare_encoder(done)
        for epoch in range(done + 1, (until or self.config.epochs) + 1):
            if not self._is_frozen(epoch):
                self.model.cache = None
            mean_losses = self._train_epoch(epoch)
            if not self._is_frozen(epoch):
                self.model.cache = {}  # dev is parsed twice, on gold EDUs and from raw text
            with self._averaged():
                after_epoch(epoch, mean_losses)
            self._save(epoch)

    def _is_frozen(self, epoch: int) -> bool:
        return not self.config.fine_tune or epoch <= self.config.frozen_epochs

    def _prepare_encoder(self, epochs_done: int) -> None:
        model = self.model.eval()
        if self._is_frozen(epochs_done + 1) and not self.config.word_table:
            model.cache = {} if model.cache is None else model.cache
            for example in self.run.track(self.examples, "encoding"):
                model.states_of(example.pieces)
        if self.config.start_from or epochs_done:
            return  # the weights expect the scaling that they were trained with
        sample = self.examples[:: ceil(len(self.examples) / _SAMPLE_FOR_STATISTICS)]
        model.segmenter.standardise_like(torch.cat([model.states_of(example.pieces) for example in sample]).float())

    def _train_epoch(self, epoch: int) -> dict[str, float]:
        random = np.random.default_rng([self.config.seed, epoch])  # by epoch, so that a resumed run draws the same
        torch.manual_seed(int(random.integers(2**62)))
        batches = np.array_split(random.permutation(len(self.examples)), self.steps_an_epoch)
        history = defaultdict(list)
        self.model.train()
        description = f"epoch {epoch}/{self.config.epochs}"
        for step, batch in enumerate(self.run.track(batches, description), (epoch - 1) * self.steps_an_epoch + 1):
            for name, loss in self.step(step, [self.examples[index] for index in batch], random).items():
                history[name].append(loss.detach())
        self.model.eval()
        means = {name: torch.stack(losses).mean().item() for name, losses in history.items()}
        if not all(map(isfinite, means.values())):
            raise RstError(f"training diverged in epoch {epoch}; start again with a lower learning rate")
        return means

    def step(self, step: int, batch: Sequence[Example], random: np.random.Generator) -> dict[str, Tensor]:
        """Update the parser and then, after the warm-up, the discriminator. Steps count from 1."""
        adversarial = self.config.adversarial and step > self.config.warmup_epochs * self.steps_an_epoch
        losses, gold, predicted = teach(self.model, batch, random, adversarial)
        if predicted:
            diagrams = self.adversary.predicted_diagrams(predicted)
            losses["generator"] = self.adversary.generator_loss(diagrams)
        torch.stack([self.loss_weights[name] * loss for name, loss in losses.items()]).sum().backward()
        self._update_parser(step)
        if predicted:
            self.discriminator_optimizer.zero_grad()  # of what the generator's loss left there
            losses["discriminator"] = self.adversary.discriminator_loss(gold, diagrams)
            losses["discriminator"].backward()
            self.discriminator_optimizer.step()
        return losses

    @torch.no_grad()
    def _update_parser(self, step: int) -> None:
        waits = 0, self.steps_an_epoch * self.config.frozen_epochs
        for group, wait in zip(self.optimizer.param_groups, waits, strict=True):
            done = max(step - wait, 0) / max(self.steps_an_epoch * self.config.epochs + 1 - wait, 1)
            share = min(done / _RISING_SHARE, (1 - done) / (1 - _RISING_SHARE))
            group["lr"] = group["peak"] * (share if self.config.schedule == "linear" else 1)
        torch.nn.utils.clip_grad_norm_(self.parameters, 1.0, foreach=True)
        self.optimizer.step()
        self.optimizer.zero_grad()
        memory = min(self.config.averaging, step / (step + 9))  # short at first, to forget the random start
        torch._foreach_lerp_(self.averages, self.parameters, 1 - memory)

    @contextmanager
    def _averaged(self) -> Iterator[None]:
        @torch.no_grad()
        def swap() -> None:
            for average, parameter in zip(self.averages, self.parameters, strict=True):
                current = parameter.clone()
                parameter.copy_(average)
                average.copy_(current)

        swap()
        yield
        swap()

    def _save(self, epoch: int) -> None:
        state = {
            "epoch": epoch,
            "weights": self.model.learned(),
            "averages": self.averages,
            "adversary": self.adversary.state_dict(),
            "optimizer": self.optimizer.state_dict(),
            "discriminator_optimizer": self.discriminator_optimizer.state_dict(),
        }
        partial = self.checkpoint.with_suffix(".partial")
        torch.save(state, partial)
        partial.replace(self.checkpoint)

    def _restore(self) -> int:
        """Take up the checkpoint, if there is one, and say how many epochs it has done."""
        if not self.checkpoint.exists():
            return 0
        state = torch.load(self.checkpoint, map_location=self.parameters[0].device, weights_only=True)
        self.model.load_state_dict(state["weights"], strict=False)
        self.averages = state["averages"]
        self.adversary.load_state_dict(state["adversary"])
        self.optimizer.load_state_dict(state["optimizer"])
        self.discriminator_optimizer.load_state_dict(state["discriminator_optimizer"])
        return int(state["epoch"])
