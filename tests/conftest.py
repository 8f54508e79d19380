import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.models"]

settings.register_profile(
    "seeded", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    """The folder that RSTTREE_CORPORA names, which holds gum/, gcdt/ and samples/."""
    if not os.environ.get("RSTTREE_CORPORA"):
        pytest.skip("set RSTTREE_CORPORA to run the corpus tests")
    return Path(os.environ["RSTTREE_CORPORA"])
