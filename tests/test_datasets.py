import hashlib
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.io import savemat

import brml_nn as nn
from brml_nn._core.bundled_files import DATA


def assert_same(a, b):
    for one, other in zip(a, b, strict=True):
        assert_array_equal(one, other, strict=True)


@pytest.mark.slow
def test_mnist_is_the_official_test_set_and_rebuilds_the_bundled_files(tmp_path, digits):
    x, y = nn.load_mnist()
    assert (x.dtype, y.dtype) == (np.float64, np.int64)
    images = struct.pack(">4i", 2051, 10_000, 28, 28) + x.astype(np.uint8).tobytes()
    labels = struct.pack(">2i", 2049, 10_000) + y.astype(np.uint8).tobytes()
    assert hashlib.md5(images).hexdigest() == "2646ac647ad5339dbf082846283269ea"
    assert hashlib.md5(labels).hexdigest() == "27ae3e4e09519cfbb04c329615203637"

    (tmp_path / "images").write_bytes(images)
    (tmp_path / "labels").write_bytes(labels)
    script = [sys.executable, Path(__file__).parents[1] / "data" / "rebuild.py", "--out", "."]
    subprocess.run([*script, "images", "labels"], cwd=tmp_path, check=True)
    assert_same(nn.load_nndata(tmp_path / "NNdata.mat"), digits)
    swapped = subprocess.run([*script, "labels", "images"], cwd=tmp_path, capture_output=True)
    assert b"not the official file" in swapped.stderr


def test_nndata_is_the_first_892_fives_and_nines(digits):
    x, y = nn.load_mnist()
    assert_array_equal(digits.x_train, np.vstack([x[y == 5][:600], x[y == 9][:600]]))
    assert_array_equal(digits.x_test, np.vstack([x[y == 5][600:892], x[y == 9][600:892]]))
    assert list(digits.y_test) == [5] * 292 + [9] * 292
    assert_same(nn.digit_pair(5, 9), digits)


def test_digit_pair_keeps_its_order_and_balances_the_test_set():
    x, y = nn.load_mnist()
    pair, rest = nn.digit_pair(8, 1, n_train=10), np.sum(y == 8) - 10
    assert list(pair.y_train) == [8] * 10 + [1] * 10
    assert_array_equal(pair.x_test[rest:], x[y == 1][10 : 10 + rest])


@pytest.mark.parametrize(
    ("args", "cause"),
    [((3, 3), "different"), ((3, 10), "0 to 9, not 10"), ((5, 9, 892), "1 to 891, not 892")],
)
def test_a_bad_pair(args, cause):
    with pytest.raises(ValueError, match=cause):
        nn.digit_pair(*args)


def test_matlab_files_that_cannot_be_used(tmp_path):
    file = tmp_path / "mes données.mat"
    with pytest.raises(FileNotFoundError, match="données"):
        nn.load_nndata(file)
    savemat(file, {"weights": [1]})
    with pytest.raises(ValueError, match=r"It holds \['weights'\]"):
        nn.load_nndata(str(file))
    savemat(file, dict.fromkeys(["train5", "train9", "test5", "test9"], np.zeros((3, 784))))
    with pytest.raises(ValueError, match="transposed"):
        nn.load_nndata(file)
    file.write_bytes(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM" + bytes(400))
    with pytest.raises(ValueError, match=r"v7\.3.*'-v7'"):
        nn.load_nndata(file)
    file.write_bytes((DATA / "NNdata.mat").read_bytes()[:5000])
    with pytest.raises(ValueError, match="not a readable MATLAB file"):
        nn.load_nndata(file)
