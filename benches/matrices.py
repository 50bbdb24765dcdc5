"""The whole default report on a dense matrix, from its file, beside numpy."""
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from chains import run
from ratios import ROOT, TARGET, line, peers_python, shown, spread

MATRICES = {"floats-300": [], "rounded-1000": ["--normalize"]}
ROUNDS = 5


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
        for name, flags in MATRICES.items():
            if wanted in name:
                subprocess.check_call(["cargo", "build", "-q", "--release", "--features", "cli"], cwd=ROOT)
                subprocess.check_call([ROOT / "benches/make-matrix", name, scratch])
                row(Path(scratch, f"{name}.csv"), flags)
