"""The chance that a chain reaches a label, solve against solve on one thread, beside Storm and SciPy.

The label asked for is the first that is not `init`, `deadlock` or `end`.
"""
import json
import lzma
import subprocess
import sys
import tempfile
from fractions import Fraction
from pathlib import Path
from statistics import median

from ratios import PATIENCE, ROOT, line, peers_python, shown, spread

MADE = ["twin-peaks-300", "ruin-100000", "grid-100", "grid-300", "fisher-200", "ring-13", "bump-2", "goose-2", "goose-3"]
BESIDE_SCIPY = ["ruin-100000", "grid-300"]
WITH_MORE_QUESTIONS = ["ring-13", "bump-2", "goose-2", "goose-3", "crowds-6-10", "nand-40-1"]
SOUND_METHODS = ["sound", "optimistic", "interval"]
ROUNDS = 3
sys.set_int_max_str_digits(0)


def run(command: list, patience: float | None) -> dict | None:
    """The JSON that a program prints, unless it fails or passes its time limit."""
    try:
        return json.loads(subprocess.check_output(command, cwd=ROOT, timeout=patience, stderr=subprocess.DEVNULL))
    except (subprocess.TimeoutExpired, subprocess.CalledProcessError):
        return None


class Chain:
    def __init__(self, path: Path) -> None:
        self.path = path
        labels = path.with_suffix(".lab").read_text().splitlines()[0].split('"')[1::2]
        self.label = next(label for label in labels if label not in ("init", "deadlock", "end"))

    def ours(self, question: str) -> dict | None:
        return run(["cargo", "bench", "-q", "--bench", "solve_one", "--", self.path, self.label, question], None)

    def peer(self, tool: str, *method: str, patience: float | None = PATIENCE) -> dict | None:
        return run([peers_python(), "-B", f"benches/peers/peer_{tool}_chain.py", self.path, self.label, *method], patience)

    def row(self, question: str, peer: tuple[str, ...] | None,  tolerance: float) -> None:
        """`peer` is None if none finishes. Answers must agree to within `tolerance`."""
        rounds: list[tuple[dict | None, dict]] = []
        for _ in range(ROUNDS):
            theirs = peer and self.peer(*peer)
            ours = self.ours(question)
            if ours is None:
                return line([self.path.stem, question, "past the limit", f"Storm {shown(theirs['seconds'])}" if theirs else ""])
            if theirs and abs(Fraction(theirs["value"]) - Fraction(ours["value"])) > tolerance:
                sys.exit(f"{self.path.stem}: {peer} gives another answer")
            rounds.append((theirs, ours))
            peer = theirs and peer
        cells = [self.path.stem, question, shown(median(ours["seconds"] for _, ours in rounds))]
        ratios = [theirs["seconds"] / ours["seconds"] for theirs, ours in rounds if theirs]
        if not peer:
            return line([*cells, f"Storm over {PATIENCE} s"])
        name = "SciPy" if peer[0] == "scipy" else f"Storm, {peer[1]}"
        whole = [(theirs["seconds"] + theirs["reading_seconds"]) / ours["whole_seconds"] for theirs, ours in rounds if theirs]
        whole_time = shown(median(ours["whole_seconds"] for _, ours in rounds))
        line([*cells, spread(ratios, f"× {name}"), f"{whole_time}, {spread(whole, '×')}"])

    def compare(self) -> None:
        if self.path.stem in BESIDE_SCIPY:
            self.row("digits", ("scipy",), 1e-6)
        else:
            times = {method: found["seconds"] for method in SOUND_METHODS if (found := self.peer("storm", method))}
            self.row("digits", ("storm", min(times, key=times.get)) if times else None, 1e-9)
        self.row("exact", ("storm", "exact"), 0)
        if self.path.stem in WITH_MORE_QUESTIONS:
            self.row("reward", ("storm", "best", "reward"), 1e-7)
            self.every_start()

    def every_start(self) -> None:
        rounds = [(one["seconds"], each["seconds"]) for _ in range(ROUNDS) if (one := self.ours("digits")) and (each := self.ours("each"))]
        line([self.path.stem, "every start", shown(median(each for _, each in rounds)), spread([each / one for one, each in rounds], " times that of one")])


def unpack(folder: Path, into: Path) -> list[Path]:
    for packed in [*folder.glob("*.tra.xz"), *folder.glob("*.lab.xz")]:
        (into / packed.stem).write_bytes(lzma.decompress(packed.read_bytes()))
    return sorted([*folder.resolve().glob("*.tra"), *into.glob("*.tra")])


def compare(folder: Path | None, wanted: str) -> None:
    print("\n| Chain | Asked for | Time | Ratio | From the file |\n|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        paths = unpack(folder, Path(scratch)) if folder else []
        for name in filter(lambda name: wanted in name, MADE):
            subprocess.check_call([ROOT / "benches/make-chain", name, scratch])
            paths.append(Path(scratch, f"{name}.tra"))
        for path in filter(lambda path: wanted in path.stem, paths):
            Chain(path).compare()
