#!/usr/bin/env python3
"""Times the writing and the checking of certificates, and prints a table of medians.

Usage: benches/certificates.py [COMMAND], where COMMAND is a release build of ladderchain.
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parent.parent
ROUNDS = 3
STATES = 100_000


def seconds(command: list[str], output: Path) -> float:
    times = []
    for _ in range(ROUNDS):
        with output.open("wb") as file:
            began = time.perf_counter()
            subprocess.run(command, stdout=file, stderr=subprocess.DEVNULL, check=True)
            times.append(time.perf_counter() - began)
    return median(times)


def random_walk(path: Path) -> None:
    """Writes a chain in which each state has three transitions to nearby states."""
    numbers = random.Random(0)
    lines = ["from,to,count"]
    for state in range(STATES):
        for least, greatest in [(1, 1), (2, 30), (-10, 0)]:
            target = min(max(state + numbers.randint(least, greatest), 0), STATES)
            lines.append(f"{state},{target},{numbers.randint(1, 9)}")
    path.write_text("\n".join(lines))


def main() -> None:
    ladderchain = sys.argv[1] if len(sys.argv) > 1 else str(ROOT / "target/release/ladderchain")
    checker = [sys.executable, str(ROOT / "examples/check_certificate.py")]
    with tempfile.TemporaryDirectory() as name:
        chain, certificate, verdict = (Path(name, file) for file in ["walk.csv", "c.json", "v.txt"])
        random_walk(chain)
        decimals = ["--normalize", "--only", "length", "--no-fractions"]
        tasks = {
            "`family`, with the first player's fraction": ["report", "family"],
            "`family`, for two players with the bump rule": ["report", "family", "--meet", "bump"],
            "The mean and variance of 100,000 states, as decimals": ["chain", str(chain), *decimals],
        }
        print("| Certificate | Size | Written in | Checked in |\n|---|--:|--:|--:|")
        for task, arguments in tasks.items():
            writing = seconds([ladderchain, *arguments, "--format", "certificate"], certificate)
            checking = seconds([*checker, str(certificate)], verdict)
            size = certificate.stat().st_size / 1e6
            print(f"| {task} | {size:.2f} MB | {writing:.2f} s | {checking:.2f} s |")


if __name__ == "__main__":
    main()
