"""A parser as a batch-mapping class, for Ray Data's `map_batches`. Nothing here imports Ray."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from rsttree.choices import Device, Units
from rsttree.errors import RstError
from rsttree.formats import dumps, output_format
from rsttree.pipeline import load


class BatchParser:
    """Loads its model once. Each row keeps its columns and gains `tree` and `error`, one of them an empty string."""

    def __init__(
        self,
        model: str | Path | None = None,
        device: Device = "auto",
        units: Units = "edus",
        to: str = "json",
        text_column: str = "text",
    ) -> None:
        self.format, self.units, self.text_column = output_format(to).name, units, text_column
        self.pipeline = load(model, device)

    def __call__(self, batch: Mapping[str, Any]) -> dict[str, Any]:
        if self.text_column not in batch:
            raise RstError(f"there is no column {self.text_column!r}; set text_column to one of {', '.join(batch)}")
        if taken := sorted({"tree", "error"} & batch.keys()):
            raise RstError(f"the column {taken[0]!r} would be overwritten; rename or drop it first")
        texts = batch[self.text_column]
        trees, errors = np.full((2, len(texts)), "", dtype=object)
        documents = {}
        for row, text in enumerate(texts):
            try:
                documents[row] = self.pipeline.prepare(text)
            except RstError as error:
                errors[row] = str(error)
        for row, tree in zip(documents, self.pipeline.pipe(documents.values(), self.units), strict=True):
            try:
                trees[row] = dumps(tree, self.format)
            except RstError as error:
                errors[row] = str(error)
        return {**batch, "tree": trees, "error": errors}
