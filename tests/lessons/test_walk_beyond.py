"""The later lessons in JupyterLab. A file of their own lets a second worker take them."""

import browser as driver
import pytest
from lessons.walk import CORE, LESSONS, SETTINGS, walk


@pytest.fixture(scope="module")
def lab(chromium, tmp_path_factory):
    with driver.serving(
        tmp_path_factory.mktemp("lab"), "lab", "work", settings=SETTINGS
    ) as address:
        yield address


@pytest.mark.parametrize("name", LESSONS[CORE:])
def test_a_lesson_is_walked_forwards_and_back(chromium, lab, name):
    walk(chromium, lab, name)
