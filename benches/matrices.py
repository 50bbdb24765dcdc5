"""The whole default report on a dense matrix, from its file, beside numpy."""
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from chains import run
from ratios import ROOT, TARGET, line, peers_python, shown, spread

MATRICES = {"floats-300": (300, "%.18e", []), "rounded-1000": (1000, "%.4f", ["--normalize"])}
ROUNDS = 5


def write(path: Path, size: int, cell: str) -> None:
    """Random rows, of which the last two are absorbing."""
    random.seed(1)
    with path.open("w") as file:
        for state in range(size):
            weights = [random.random() if state < size - 2 else float(to == state) for to in range(size)]
            total = sum(weights)
            print(",".join(cell % (weight / total) for weight in weights), file=file)


def row(path: Path, flags: list[str]) -> None:
    times: list[float] = []
    ratios: list[float] = []
    for _ in range(ROUNDS):
        theirs = run([peers_python(), "-B", "benches/peers/peer_numpy.py", path], None)
        start = time.perf_counter()
        command = [TARGET / "release/ladderchain", "chain", path, *flags]
        report = subprocess.check_output(command, env=os.environ | {"RAYON_NUM_THREADS": "1"}, stderr=subprocess.DEVNULL, text=True)
        times.append(time.perf_counter() - start)
        if not theirs or "left out" in report.replace("tables are left out", "") or not re.search(rf"0\.975 +{theirs['quantile']} ", report):
            sys.exit(f"{path.stem}: the report is not whole, or numpy gives another answer")
        ratios.append(theirs["seconds"] / times[-1])
    line([path.stem, "the report", "", "", f"{shown(median(times))}, {spread(ratios, '× numpy')}"])


def compare(wanted: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name, (size, cell, flags) in MATRICES.items():
            if wanted in name:
                subprocess.check_call(["cargo", "build", "-q", "--release", "--features", "cli"], cwd=ROOT)
                write(Path(scratch, f"{name}.csv"), size, cell)
                row(Path(scratch, f"{name}.csv"), flags)
