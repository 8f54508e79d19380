"""All that training learns, and the file that holds it."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np

from rsttree.errors import RstError
from rsttree.parsers.transition import features
from rsttree.parsers.transition.linear import Floats, Linear
from rsttree.parsers.transition.words import DOCUMENT, PARAGRAPH, SENTENCE

REDUCE = "R"  # the one reduction of the Separate variant
SEGMENTER, ACTIONS, NUCLEARITY = "segmenter", "actions", "nuclearity"
RELATIONS = {SENTENCE: "sentence", PARAGRAPH: "paragraph", DOCUMENT: "document"}


@dataclass(frozen=True)
class Classifiers:
    svms: Mapping[str, Linear]
    calibration: Floats
    pipeline: str
    """The fingerprint of the Stanza pipeline that the features came from."""

    @property
    def labels(self) -> list[str]:
        return sorted({label for name in RELATIONS.values() for label in self.svms[name].classes.tolist()})

    @property
    def use_vectors(self) -> bool:
        return len(self.svms[ACTIONS].vector_weights) > 0

    def to_bytes(self) -> bytes:
        arrays = {f"{name}.{key}": array for name, svm in self.svms.items() for key, array in vars(svm).items()}
        file = io.BytesIO()
        np.savez_compressed(
            file, features=features.VERSION, pipeline=self.pipeline, calibration=self.calibration, **arrays
        )
        return file.getvalue()

    @classmethod
    def from_file(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            if arrays["features"] > features.VERSION:
                raise RstError("the model uses features that are newer than this rsttree has; upgrade rsttree")
            names = [key.removesuffix(".keys") for key in arrays if key.endswith(".keys")]
            svms = {name: Linear(*(arrays[f"{name}.{field.name}"] for field in fields(Linear))) for name in names}
            return cls(svms, arrays["calibration"], str(arrays["pipeline"]))
