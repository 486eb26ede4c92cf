import pytest

from brml_nn.classroom.coursework import assign


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    """Made once, to be read and not changed."""
    folder = tmp_path_factory.mktemp("coursework") / "année 1" / "cours d'été (A)"
    assign(folder, [3, 8], 20301)
    return folder
