"""The pad and the maps that can be touched: their numbers, against plain statements of them."""

import re

import numpy as np
import pytest
from scipy.ndimage import center_of_mass
from sklearn.neighbors import KNeighborsClassifier

import brml_nn as nn
from brml_nn import explore, toy
from brml_nn.explore.lesson03 import Case, change
from brml_nn.explore.pad import DRAWINGS, digit_image


@pytest.mark.parametrize("name", DRAWINGS)
def test_a_drawing_is_sized_and_centred_as_mnists_digits_are(name, digits):
    image = digit_image(DRAWINGS[name])
    mnist = center_of_mass(digits.x_train.sum(axis=0).reshape(28, 28))
    assert center_of_mass(image.reshape(28, 28)) == pytest.approx(mnist, abs=0.1)
    assert np.ptp(np.nonzero(image.reshape(28, 28) > 127), axis=1).max() + 1 in (19, 20, 21)
    elsewhere = [0.3 * stroke + [0.6, 0.1] for stroke in DRAWINGS[name]]
    np.testing.assert_allclose(digit_image(elsewhere), image, atol=1e-6)
    assert np.abs(digit_image(elsewhere, centre=False) - image).max() == 255


def test_a_dot_a_line_and_nothing_make_images():
    assert not digit_image([]).any()
    assert 0 < digit_image([np.array([[0.1, 0.9]])]).sum() < 255 * 9
    upright = digit_image([np.array([[0.2, 0.1], [0.2, 0.4]])]).reshape(28, 28)
    assert upright[14, 12:17] == pytest.approx([0, 191.25, 255, 191.25, 0], abs=1e-6)


@pytest.mark.slow
def test_the_pad_says_what_the_library_says_and_what_the_lessons_claim(digits):
    pad = explore.draw_digit()
    for kind, (x, y, *_) in {"fives and nines": digits, "all ten": nn.load_mnist()}.items():
        for name, centre in [("a three", True), ("a small five in a corner", False)]:
            image = digit_image(DRAWINGS[name], centre)[None]
            p = np.exp(nn.class_log_posterior(x, image, y, 3e5))[0]
            said = pad.set(drawing=name, digits=kind, centre=centre, sigma2=3e5, k=5).caption
            assert f" {np.unique(y)[p.argmax()]}, with probability {p.max():.1%}" in said
            assert f"vote is for {nn.near_neigh(x, image, y, 5)[0]}," in said
            assert f"distance {np.linalg.norm(x - image, axis=1).min():,.0f}" in said
    assert "as a 9, with probability 99." in pad.reset().set(drawing="a cat").caption
    assert "as a 5," in pad.set(drawing="a small five in a corner").caption
    assert "as a 9," in pad.set(centre=False).caption
    assert "as a 5," in pad.set(drawing="a three", centre=True).caption
    assert "as a 3," in pad.set(digits="all ten").caption
    # Where all the images share the weight about equally, none is said to have a weight of 0.
    assert {text.get_text() for text in pad.set(sigma2=1e7).figure.axes[2].texts} == {"<0.01"}


@pytest.mark.slow
def test_the_querys_votes_are_scikit_learns():
    explorer = explore.query_voters()
    for k, query in [(1, [0.2, 0.1]), (5, [0.2, 0.1]), (15, [-1.0, -0.4])]:
        model = KNeighborsClassifier(k).fit(*toy.two_moons())
        said = explorer.set(k=k, x1=query[0], x2=query[1]).caption
        votes = [int(n) for n in re.findall(r"(\d+) for class", said)]
        assert votes == pytest.approx(k * model.predict_proba([query])[0])
        assert said.endswith(f"class {model.predict([query])[0]}.")


def test_points_are_added_moved_and_removed_but_no_class_is_emptied():
    case = Case(np.column_stack([np.arange(12.0), np.zeros(12)]), np.repeat([0, 1], [11, 1]))
    added = change(case, np.array([[3.0, 1.0]]), True)
    assert (added.points[-1].tolist(), added.labels[-1]) == ([3, 1], 1)
    moved = change(case, np.array([[3.1, 0.0], [5.0, 2.0]]), True)
    assert (len(moved.points), moved.points[-1].tolist(), moved.labels[-1]) == (12, [5, 2], 0)
    assert 3 not in moved.points
    assert 3 in change(case, np.array([[3.1, 0.0]]), False).points
    assert 3 not in change(case, np.array([[3.1, 0.0]]), True).points
    assert 1 in change(case, np.array([[11.0, 0.0]]), True).labels


@pytest.mark.slow
@pytest.mark.parametrize(
    ("case", "k", "sigma2", "kept"),
    [
        ("one outlier", 1, 0.3, [True, False]),
        ("one outlier", 3, 0.01, [False, True]),
        ("two outliers together", 3, 0.3, [True, False]),
        ("two outliers together", 5, 0.3, [False, False]),
        ("an outlier by itself", 3, 0.3, [False, True]),
    ],
)
def test_an_outlier_fares_as_lesson_03_says(outlier, case, k, sigma2, kept):
    said = outlier.set(case=case, k=k, sigma2=sigma2).caption
    assert "is labelled 1." in said
    assert [label == "1" for label in re.findall(r"predicts (\d)", said)] == kept


@pytest.fixture(scope="module")
def outlier():
    return explore.one_outlier()
