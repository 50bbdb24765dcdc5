"""Classes, stationary distributions and first passage times, from the file, beside SciPy, QuantEcon, numpy and sympy."""
import random
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

from chains import run
from ratios import line, peers_python, shown, spread

ROUNDS = 5


def write_rows(path: Path, size: int, targets: Callable[[int], list[int]]) -> None:
    """A .tra file in which each state has a random weight for each of its targets."""
    with path.open("w") as file:
        print("dtmc", file=file)
        for state in range(size):
            for target in sorted(set(targets(state))):
                print(state, target, random.randint(1, 9), file=file)


def blocks(path: Path) -> None:
    """A million states in a hundred cycles with shortcuts. Nine cycles in ten lead on to the next."""
    length = 10_000

    def targets(state: int) -> list[int]:
        first = state - state % length
        onward = [first + length] if state == first and (first // length) % 10 != 9 else []
        return [first + (state + 1) % length, first + (state + 1 + 2 * random.randrange(length)) % length, *onward]

    write_rows(path, 100 * length, targets)


def torus(path: Path) -> None:
    """A random walk with random weights on a torus of 400 by 250 states."""
    width, size = 400, 100_000
    write_rows(path, size, lambda state: [(state + step) % size for step in (1, -1, width, -width)])


def dense(size: int) -> Callable[[Path], None]:
    def write(path: Path) -> None:
        rows = (",".join(str(random.randint(1, 99)) for _ in range(size)) for _ in range(size))
        path.write_text("\n".join(rows) + "\n")

    return write


# The name of each task, its file, and its peers.
TASKS: list[tuple[str, str, Callable[[Path], None], list[str]]] = [
    ("classes", "blocks.tra", blocks, ["SciPy", "QuantEcon"]),
    ("stationary", "torus.tra", torus, ["SciPy"]),
    ("passage", "dense-500.csv", dense(500), ["numpy"]),
    ("passage-exact", "dense-30.csv", dense(30), ["sympy"]),
]


def agree(question: str, ours: str, theirs: str) -> bool:
    is_float = question in ("stationary", "passage")
    return abs(float(ours) - float(theirs)) < 1e-8 * max(1e-3, float(ours)) if is_float else ours == theirs


def row(question: str, path: Path, peers: list[str]) -> None:
    times: list[float] = []
    ratios: dict[str, list[float]] = {peer: [] for peer in peers}
    for _ in range(ROUNDS):
        theirs = {peer: run([peers_python(), "-B", "benches/peers/peer_textbook.py", path, question, peer], None) for peer in peers}
        ours = run(["cargo", "bench", "-q", "--bench", "textbook", "--", path, question], None)
        for peer, found in theirs.items():
            if not ours or not found or not agree(question, ours["value"], found["value"]):
                sys.exit(f"{question}: {peer} gives another answer")
            ratios[peer].append(found["seconds"] / ours["seconds"])
            times.append(ours["seconds"])
    compared = "; ".join(spread(found, f"× {peer}") for peer, found in ratios.items())
    line([path.stem, question, "", "", f"{shown(median(times))}, {compared}"])


def compare(wanted: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for question, name, write, peers in TASKS:
            if wanted in f"textbook-{question}":
                random.seed(1)
                write(Path(scratch, name))
                row(question, Path(scratch, name), peers)
