"""What a benchmark finds: all that its reports show, and nothing that needs a model."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from rsttree.core.tree import Tree
from rsttree.eval import Report
from rsttree.eval.significance import Difference, Interval

Condition = Literal["gold_edus", "raw_text"]
CONDITIONS: dict[Condition, str] = {"gold_edus": "Gold EDUs", "raw_text": "Raw text"}


@dataclass(frozen=True)
class Run:
    """One system under one condition.

    `report` has every score, with `by_relation`, `by_length` and `confusion`; `report.only([name])` scores one
    document. `fine` scores the labels as written, where `report` merged them into classes and the system gives fine
    labels. `intervals` are keyed by measure, such as `parseval.full`. `predicted` runs parallel to `Benchmark.gold`.
    """

    report: Report
    fine: Report | None
    intervals: dict[str, Interval]
    by_genre: dict[str, Report]
    predicted: list[Tree]
    words_per_second: float | None

    def as_dict(self) -> dict[str, Any]:
        return {
            "words_per_second": self.words_per_second,
            "scores": self.report.as_dict(),
            "fine_scores": self.fine and self.fine.as_dict(),
            "intervals": self.intervals,
            "by_genre": {genre: report.summary() for genre, report in self.by_genre.items()},
        }


@dataclass(frozen=True)
class Cost:
    """What a model takes, measured in a process of its own. `parameters` counts the encoder; `folder_mb` does not."""

    device: str
    load_seconds: float
    peak_memory_mb: float | None
    peak_gpu_memory_mb: float | None
    folder_mb: float
    parameters: int
    encoder: str | None


@dataclass(frozen=True)
class System:
    """A model, or a folder of predictions, which has no `cost` and only the condition that its EDUs show."""

    name: str
    runs: dict[Condition, Run]
    cost: Cost | None

    def as_dict(self) -> dict[str, Any]:
        runs = {condition: run.as_dict() for condition, run in self.runs.items()}
        return {"name": self.name, "cost": self.cost and asdict(self.cost), "runs": runs}


@dataclass(frozen=True)
class Comparison:
    """The paired test of two systems under one condition: `first` minus `second`, keyed by measure."""

    condition: Condition
    first: str
    second: str
    differences: dict[str, Difference]

    def as_dict(self) -> dict[str, Any]:
        differences = {measure: difference.as_dict() for measure, difference in self.differences.items()}
        return {"condition": self.condition, "first": self.first, "second": self.second, "differences": differences}


@dataclass(frozen=True)
class Benchmark:
    """`genres` maps each document's name to its genre, and is empty if the corpus has none."""

    corpus: str
    partition: str
    gold: list[Tree]
    genres: dict[str, str]
    words: int
    machine: str
    systems: list[System]
    comparisons: list[Comparison]

    def as_dict(self) -> dict[str, Any]:
        return {
            "corpus": self.corpus,
            "partition": self.partition,
            "documents": len(self.gold),
            "words": self.words,
            "machine": self.machine,
            "systems": [system.as_dict() for system in self.systems],
            "comparisons": [comparison.as_dict() for comparison in self.comparisons],
        }
