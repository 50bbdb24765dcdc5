"""The optimal value of a Markov decision process, solve against solve on one thread, beside Storm.

The models are DRN exports from the Quantitative Verification Benchmark Set, which are not part of this project.
"""
import lzma
import sys
import tempfile
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from statistics import median
from typing import Any

from chains import ROUNDS, SOUND_METHODS, run
from ratios import PATIENCE, line, peers_python, shown, spread


@dataclass(frozen=True)
class Question:
    """The same question as this crate's aim and label, and as a property for Storm."""

    aim: str
    label: str
    operator: str


QUESTIONS = {
    "consensus-2-16": Question("unlikeliest", "heads", "Pmin"),
    "consensus-4-2": Question("likeliest", "split", "Pmax"),
    "zeroconf-1000-2": Question("likeliest", "clash", "Pmax"),
    "gathering-15": Question("fastest", "success", "Tmin"),
    "wlan-1": Question("max:cost", "sent", 'R{"cost"}max'),
    "csma-2-4": Question("max:time", "all_delivered", 'R{"time"}max'),
}


def answered(command: list[Any], patience: float | None) -> dict[str, Any]:
    return run(command, patience) or sys.exit(f"{command} gave no answer")


def storm(path: Path, question: Question, method: str) -> list[Any]:
    formula = f'{question.operator}=? [F "{question.label}"]'
    return [peers_python(), "-B", "benches/peers/peer_storm_mdp.py", path, formula, method]


def row(path: Path, question: Question, wanted: str, method: str) -> None:
    command = ["cargo", "bench", "-q", "--bench", "optimize_one", "--", path, question.aim, question.label, wanted]
    rounds = [(answered(storm(path, question, method), PATIENCE), answered(command, None)) for _ in range(ROUNDS)]
    for theirs, ours in rounds:
        value = Fraction(ours["value"])
        tolerance = 0 if wanted == "exact" else max(Fraction(1), value) / 10**9
        if abs(Fraction(theirs["value"].split()[0]) - value) > tolerance:
            sys.exit(f"{path.stem}: Storm gives another answer")
    solves = [theirs["seconds"] / ours["seconds"] for theirs, ours in rounds]
    wholes = [(theirs["seconds"] + theirs["reading_seconds"]) / ours["whole_seconds"] for theirs, ours in rounds]
    solve, whole = (shown(median(ours[key] for _, ours in rounds)) for key in ("seconds", "whole_seconds"))
    line([path.stem, wanted, solve, spread(solves, f"× Storm, {method}"), f"{whole}, {spread(wholes, '×')}"])


def compare(folder: Path, wanted: str) -> None:
    print("\n| Decision process | Asked for | Time | Ratio | From the file |\n|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, question in QUESTIONS.items():
            path, packed = folder.resolve() / f"{name}.drn", folder / f"{name}.drn.xz"
            if wanted not in f"decisions {name}" or not (path.exists() or packed.exists()):
                continue
            if not path.exists():
                path = Path(scratch, path.name)
                path.write_bytes(lzma.decompress(packed.read_bytes()))
            runs = {method: run(storm(path, question, method), PATIENCE) for method in SOUND_METHODS}
            times = {method: found["seconds"] for method, found in runs.items() if found}
            row(path, question, "digits", min(times, key=times.__getitem__))
            row(path, question, "exact", "exact")
