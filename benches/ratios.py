"""What the comparisons share: the peers' Python, and the printing of ratios."""
import os
import subprocess
from functools import cache
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parent.parent
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
PATIENCE = 30


@cache
def peers_python() -> str:
    return subprocess.check_output([ROOT / "benches/peers/install"], text=True).strip()


def rounded(value: float) -> str:
    return f"{float(f'{value:.3g}'):,g}"


def spread(values: list[float], unit: str) -> str:
    return f"{rounded(median(values))}{unit} ({rounded(min(values))} to {rounded(max(values))})"


def shown(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1e3:.3g} ms"


def line(cells: list[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)
