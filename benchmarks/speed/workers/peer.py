"""Times dipo's API, in the peers' environment. Its heads are untrained, so they are steered to realistic work."""

from collections.abc import Iterable
from copy import deepcopy

import torch
from dipo.common.training import build_optimizer
from dipo.rst.data.reader import read_rst_file
from dipo.rst.data.tree import RstTree
from dipo.rst.parsers import PARSERS

from benchmarks.speed.workers import Measured, clock, measured, serve

# Like ours, it segments, and fine-tunes every layer but not the word table.
_SETTINGS = {"dmrst": {"segmentation": {}, "freeze_encoder_layers": 0}, "topdown_biaffine": {}}


class Dipo:
    def load(self, name: str, encoder: str, labels: Iterable[str], device: str) -> None:
        """`labels` are such as `NS:elaboration`."""
        relations = sorted({(label[3:], "multinuc" if label.startswith("NN") else "rst") for label in labels})
        settings = {"train_dir": "", "dev_dir": "", "model_name": encoder, "relation_types": relations}
        self.settings = settings | _SETTINGS[name]
        self.name, self.device = name, device
        self.config = PARSERS[name].load_config_cls().from_dict(deepcopy(self.settings))  # which it empties
        self.parser = PARSERS[name].load_parser_cls()(self.config).to(device).eval()
        self.parser.encoder.get_input_embeddings().requires_grad_(False)

    @torch.no_grad()
    def parse(self, passages: list[tuple[str, list[str], int]], gold: bool, singly: bool) -> Measured:
        """dipo always takes documents singly. Making its input trees is not counted."""
        trees = [self._balanced(edus) for _, edus, _ in passages if gold]
        along_tree = self.parser.predict if self.name == "dmrst" else self.parser.forward
        started = clock()
        if gold:
            for tree in trees:
                along_tree(tree)
        else:
            for text, edus, _ in passages:
                self._parse_text(text, len(edus))
        return measured(clock() - started)

    def _balanced(self, edus: list[str]) -> RstTree:
        label, actions, spans = self.parser.label_index[0].split("_", 1), [], [(0, len(edus))]
        for start, end in spans:
            if end - start > 1:
                actions.append((middle := (start + end) // 2, *label))
                spans += (start, middle), (middle, end)
        return RstTree.from_parsing_actions(actions, edus)

    def _parse_text(self, text: str, edus: int) -> None:
        def cut_evenly(_module: object, _inputs: object, scores: torch.Tensor) -> torch.Tensor:
            ends = torch.arange(1, edus + 1) * len(scores) // edus - 1
            scores.zero_()[ends, 1] = 1
            return scores

        with self.parser.segmenter.linear.register_forward_hook(cut_evenly):
            self.parser.predict_from_text(text, break_at_paragraphs=False)

    @torch.no_grad()
    def save(self, path: str) -> None:
        """The lightest checkpoint that its command reads. Its segmenter never cuts, which can only save it time."""
        self.parser.segmenter.linear.bias[0] = 1e4
        trained = {name: weight for name, weight in self.parser.named_parameters() if weight.requires_grad}
        torch.save({"config": self.settings, "model_state_dict": trained, "trainable_only": True}, path)

    def prepare_training(self, name: str, encoder: str, files: list[str], device: str) -> None:
        self.trees = [read_rst_file(file) for file in files]
        labels = {
            f"{nuclearity}:{relation}" for tree in self.trees for _, nuclearity, relation in tree.parsing_actions()
        }
        self.load(name, encoder, labels, device)
        self.optimizer = build_optimizer(self.parser.train(), self.config.lr, self.config.weight_decay)

    def train_epoch(self) -> Measured:
        """The arithmetic of its trainer, without the logging, scoring and saving."""
        started = clock()
        for number, tree in enumerate(self.trees, 1):
            with torch.autocast(self.device, torch.bfloat16, enabled=self.device == "cuda"):
                loss = self.parser(tree)["loss"]
            loss.backward()
            if number % self.config.grad_accum == 0 or number == len(self.trees):
                torch.nn.utils.clip_grad_norm_(self.parser.parameters(), self.config.max_grad_norm)
                self.optimizer.step()
                self.optimizer.zero_grad()
        return measured(clock() - started)


if __name__ == "__main__":
    dipo = Dipo()
    serve(dipo.load, dipo.parse, dipo.save, dipo.prepare_training, dipo.train_epoch)
