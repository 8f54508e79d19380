"""The one exception for bad input, and the logger for everything that is worth a warning."""

import logging

log = logging.getLogger("rsttree")


class RstError(ValueError):
    """Something that the user can put right. The message is one line: the file, the place and the remedy."""
