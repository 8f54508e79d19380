"""Options that the API and the command line share, apart so that the command line starts without the pipeline."""

from typing import Literal

Units = Literal["edus", "sentences"]
Device = Literal["auto", "cpu", "cuda"]
