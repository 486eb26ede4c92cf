"""The search for σ², beside earlier commits of this package. Each run has a process of its own."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from report import heading, row

ROOT = Path(__file__).parents[2]
NO_AVX_512 = "X86_V4 AVX512_ICL AVX512_SPR"  # as NumPy 2.4 names them
RUN = """
import time, brml_nn as nn, pandas, scipy.optimize.elementwise, scipy.stats, sklearn.compose
data = {}
start = time.perf_counter()
result = {}
print(time.perf_counter() - start, result)
"""
# The work, the last commit to do it with float64 sums on one thread, its data, and the call.
WORK = [
    (
        "`select_sigma2`, 10,000 MNIST rows",
        "03a0f6a",
        "nn.load_mnist()",
        "(r := nn.select_sigma2(*data)).errors.tolist(), f'{r.best:.6g}'",
    ),
    (
        "`evaluate`, the room",
        "6a4908f",
        "pandas.read_csv(nn.tables.ROOM)",
        "nn.evaluate(data, 'Occupancy', time='date', drop='Light').predictions.tolist()",
    ),
]


def run(folder, data, call):
    env = os.environ | {"NPY_DISABLE_CPU_FEATURES": NO_AVX_512}
    said = subprocess.check_output(
        [sys.executable, "-c", RUN.format(data, call)], cwd=folder, env=env
    )
    seconds, result = said.split(maxsplit=1)
    return float(seconds), result


def main():
    heading("Work, without AVX-512", "Now", "Plain sums on one thread", "Speed-up")
    for work, commit, *code in WORK:
        with TemporaryDirectory() as folder:
            archive = Path(folder, "all.zip")
            subprocess.run(["git", "archive", "-o", archive, commit], cwd=ROOT, check=True)
            with zipfile.ZipFile(archive) as files:
                files.extractall(folder)
            (slow, expected), (fast, result) = run(folder, *code), run(ROOT, *code)
        assert result == expected
        row(work, f"{fast:.1f} s", f"{slow:.1f} s, at {commit}", f"{slow / fast:.1f}×")
