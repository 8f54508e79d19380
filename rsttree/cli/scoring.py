"""The options that `eval` and `benchmark` share."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Literal

import typer

from rsttree.eval import Report, evaluate
from rsttree.eval.inputs import read_classes

Labels = Annotated[
    Literal["coarse", "fine"],
    typer.Option("--labels", help="Score relation classes where the label set is known, or labels as written."),
]
Classes = Annotated[
    str | None,
    typer.Option("--classes", metavar="TABLE", help="gum, rstdt, cdtb, or a file of relations and their classes."),
]
Average = Annotated[
    Literal["micro", "macro"], typer.Option("--average", help="Pool the counts, or average over documents.")
]
Branching = Annotated[Literal["right", "left"], typer.Option("--branching", help="How both sides are binarised.")]
Scheme = Annotated[
    Literal["li", "chain", "hirao"], typer.Option("--scheme", help="The dependencies that UAS and LAS count.")
]
NoLabelCheck = Annotated[
    bool, typer.Option("--no-label-check", help="Score even if the label sets differ; other labels count as wrong.")
]
Seed = Annotated[int, typer.Option("--seed", help="Picks the dev documents of a corpus that names none.")]


def scorer(
    labels: Labels, classes: Classes, average: Average, branching: Branching, scheme: Scheme, no_label_check: bool
) -> Callable[..., Report]:
    """`evaluate` with these options bound to it."""
    table = read_classes(classes) if classes else None
    check = not no_label_check
    return partial(
        evaluate,
        labels=labels,
        classes=table,
        averaging=average,
        branching=branching,
        scheme=scheme,
        check_labels=check,
    )
