#!/usr/bin/env python3
"""usage: benches/sections.py [WORD]

Runs every section of a game and of a chain through the command, on one thread, at a usual size and at ten times
that. It prints the time from the file to the JSON report, the peak memory, and what was refused under the default
limits. A job that numpy can do is timed beside it. WORD keeps only the rows that contain it.
"""
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

sys.dont_write_bytecode = True
from ratios import ROOT, TARGET, line, peers_python, shown, spread

ROUNDS = 3
# A job that takes more seconds than this is run only once.
LONG = 2

CHOOSE = "--choose d4 --choose d6"
GAME_SECTIONS = {
    "length": "",
    "distribution": "",
    "squares": "",
    "race": "",
    "jumps": "",
    "matrices": "",
    "story": "",
    "what_if": "",
    "match": "--best-of 9",
    "simulation": "--games 100000",
    "strategy": CHOOSE,
    "duel": CHOOSE,
    "formula": "--load 6",
}
# COSTS and TARGET stand for the chain's file of rewards and its second last state.
CHAIN_SECTIONS = {
    "length": "",
    "distribution": "",
    "squares": "",
    "matrices": "",
    "classes": "",
    "passage": "",
    "trace": "",
    "power": "--horizon 8",
    "race": "--players 2 --to TARGET",
    "simulation": "--games 100000",
    "starts": "--horizon 60",
    "removal": "--to TARGET",
    "rewards": "--rewards COSTS --horizon 360",
}
# Each job is a chain, a section with its flags, and the arguments of peer_numpy_jobs.py.
BESIDE_NUMPY = [
    ("floats-300", "removal --to TARGET", "removal"),
    ("floats-1000", "removal --to TARGET", "removal"),
    ("sparse-2000", "removal --to TARGET", "removal"),
    ("floats-1000", "rewards --rewards COSTS --horizon 360", "horizon COSTS 360"),
    ("sparse-20000", "rewards --rewards COSTS --horizon 360", "horizon COSTS 360"),
    ("floats-20", "rewards --rewards COSTS --horizon 1000000000", "horizon COSTS 1000000000"),
    ("sparse-2000", "rewards --rewards COSTS --discount 3%", "discount COSTS 0.03"),
    ("sparse-20000", "starts --horizon 60", "starts 60"),
]


@dataclass(frozen=True)
class Job:
    subject: str
    section: str
    arguments: list[str]
    peer: list[str] | None = None


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    refused: list[str]


def run(job: Job, folder: Path) -> Run:
    command = [str(TARGET / "release/ladderchain"), *job.arguments, "--format", "json", "--threads", "1"]
    output = folder / "report.json"
    with output.open("w") as file:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=file, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        sys.exit(f"{' '.join(command)} failed")
    # The notes are near the end of a report, which may be too large to parse here without inflating the next peak.
    with output.open("rb") as report:
        report.seek(max(0, output.stat().st_size - 100_000))
        tail = report.read().decode(errors="replace")
    notes = json.loads("{" + tail[tail.rindex('"notes":') :])["notes"]
    return Run(seconds, usage.ru_maxrss / 1000, list(notes))


def peer_seconds(arguments: list[str], folder: Path) -> float:
    command = [peers_python(), "-B", str(ROOT / "benches/peers/peer_numpy_jobs.py"), *arguments]
    found = subprocess.check_output(command, cwd=folder, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    return float(json.loads(found)["seconds"])


def row(job: Job, folder: Path) -> None:
    runs: list[Run] = []
    ratios: list[float] = []
    while len(runs) < ROUNDS and not any(done.seconds > LONG for done in runs):
        theirs = peer_seconds(job.peer, folder) if job.peer else None
        runs.append(run(job, folder))
        if theirs is not None:
            ratios.append(theirs / runs[-1].seconds)
    seconds = shown(median(done.seconds for done in runs))
    refused = ", ".join(runs[0].refused[:3]) + ", ..." * (len(runs[0].refused) > 3)
    ratio = spread(ratios, "× numpy") if ratios else ""
    line([job.subject, job.section, seconds, f"{runs[0].megabytes:.0f} MB", refused, ratio])


def words(text: str, chain: str) -> list[str]:
    size = int(chain.split("-")[1])
    return text.replace("COSTS", f"costs-{size}.csv").replace("TARGET", str(size - 2)).split()


def jobs() -> Iterator[Job]:
    for section, flags in GAME_SECTIONS.items():
        for board in ["family", "short-1000"]:
            path = str(ROOT / f"benches/boards/{board}.json")
            yield Job(board, section, ["report", path, "--only", section, *flags.split()])
    for section, flags in CHAIN_SECTIONS.items():
        for chain in ["sparse-200", "sparse-2000"]:
            yield Job(chain, section, ["chain", f"{chain}.csv", "--only", section, *words(flags, chain)])
    for size in [20, 200]:
        yield Job(f"cycle-{size}", "mixing", ["chain", f"cycle-{size}.csv", "--only", "mixing"])
    for chain in ["pairs-600", "pairs-6000", "queues-1000", "queues-10000"]:
        sections = ["--only", "length,squares", "--no-fractions"]
        yield Job(chain, "length, squares, with no fractions", ["chain", f"{chain}.csv", *sections])
    for size in [200, 2000]:
        aim = ["--aim", "fastest", "--only", "optimum,strategy"]
        yield Job(f"actions-{size}", "optimum, strategy", ["chain", f"actions-{size}.csv", *aim])
    for chain, request, peer in BESIDE_NUMPY:
        arguments = ["chain", f"{chain}.csv", "--no-fractions", "--only", *words(request, chain)]
        label = f"{peer.replace(' COSTS', '')}, with no fractions"
        yield Job(chain, label, arguments, [f"{chain}.csv", *words(peer, chain)])


def main() -> None:
    wanted = sys.argv[1] if len(sys.argv) > 1 else ""
    subprocess.check_call(["cargo", "build", "-q", "--release", "--features", "cli"], cwd=ROOT)
    print("| Subject | Section | Time | Memory | Refused | Ratio |\n|---|---|--:|--:|---|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for job in jobs():
            if wanted not in f"{job.subject} {job.section}":
                continue
            for name in job.arguments:
                if name.endswith(".csv") and not (folder / name).exists():
                    subprocess.check_call([ROOT / "benches/make-matrix", name.removesuffix(".csv"), folder])
            row(job, folder)


if __name__ == "__main__":
    main()
