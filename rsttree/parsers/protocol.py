"""What a parser plug-in provides, and what it is given while it trains."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from rsttree.core.document import Document
from rsttree.core.tree import Tree
from rsttree.core.words import Word

Item = TypeVar("Item")


class ParserConfig(BaseModel):
    """The base of each parser's settings."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    seed: int = Field(0, ge=0, lt=2**63)


class Pretrained(NamedTuple):
    """An encoder that a model needs but does not hold: a hub name or a folder, and the exact version."""

    name: str
    revision: str


class Run(Protocol):
    """One training run. It scores on dev and keeps the best model, so a parser owns no metric."""

    device: str
    """`auto`, `cpu` or `cuda`."""

    workspace: Path
    """A folder for checkpoints. It holds what an interrupted run left, and is removed when training ends."""

    @property
    def dev(self) -> Sequence[Tree]:
        """Held-out trees, on which to calibrate confidences."""

    def words_of(self, document: Document) -> Sequence[Word]:
        """The syntax of a training document, where the corpus has it. There is none at parse time."""

    def track(self, items: Sequence[Item], description: str) -> Iterable[Item]:
        """The items, with progress shown to the user."""

    def checkpoint(self, parser: "Parser", epoch: int, losses: Mapping[str, float]) -> None:
        """Score the parser as it stands, and save it if it is the best so far."""


class Parser(Protocol):
    """A parser, registered under the entry-point group `rsttree.parsers`. Trees in and out are multi-branch."""

    config_type: ClassVar[type[ParserConfig]]
    presets: ClassVar[Mapping[str, Mapping[str, Any]]]

    @property
    def labels(self) -> Sequence[str]:
        """The N-R labels that it can give."""

    @property
    def encoder(self) -> Pretrained | None: ...

    @property
    def parameters(self) -> int:
        """How many numbers it computes with, the encoder's included."""

    @classmethod
    def fit(cls, config: Any, trees: Sequence[Tree], run: Run) -> None:
        """Train on trees or forests, calling `run.checkpoint` at least once."""

    def segment(self, documents: Sequence[Document]) -> list[Document]:
        """The documents with EDUs. Those that have EDUs already keep them."""

    def parse(self, documents: Sequence[Document]) -> list[Tree]:
        """One tree a document, over the EDUs that `segment` gives it."""

    def save(self) -> Mapping[str, bytes]:
        """The files that `load` needs, by name. No pickles."""

    @classmethod
    def load(
        cls, config: Any, labels: Sequence[str], encoder: Pretrained | None, files: Mapping[str, Path], device: str
    ) -> Self: ...
