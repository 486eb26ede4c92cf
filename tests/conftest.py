import os

import browser
import pytest
from hypothesis import settings

import brml_nn as nn

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def digits():
    return nn.load_nndata()


@pytest.fixture
def small_blocks(monkeypatch):
    """Make small data cross the boundaries between blocks, as large data do."""
    monkeypatch.setattr("brml_nn._core.distances.BLOCK", 1)
    monkeypatch.setattr("brml_nn._core.distances.CACHE", 70)


@pytest.fixture(scope="module")
def chromium():
    if not browser.CHROMIUM:
        reason = "Chromium is not on the PATH; set BRML_NN_CHROMIUM to any Chrome or Chromium"
        (pytest.fail if os.environ.get("BRML_NN_REQUIRE_BROWSER") else pytest.skip)(reason)
    with browser.chromium() as launched:
        yield launched
