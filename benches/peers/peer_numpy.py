"""usage: peer_numpy.py MATRIX.csv

numpy's mean and last quantile of a dense matrix whose last two states are absorbing: it loads, inverts and steps. Nothing is proved.
"""
import json
import os
import sys
import time

os.environ["OPENBLAS_NUM_THREADS"] = "1"
import numpy as np

LEVEL = 0.975
ENDS = 2


def main(path: str) -> None:
    start = time.process_time()
    matrix = np.loadtxt(path, delimiter=",")
    steps = np.ascontiguousarray((matrix / matrix.sum(axis=1, keepdims=True))[:-ENDS, :-ENDS])
    identity = np.identity(len(steps))
    mean = np.linalg.inv(identity - steps)[0].sum()
    mass = identity[0]
    quantile = 0
    while mass.sum() > 1 - LEVEL:
        mass = mass @ steps
        quantile += 1
    print(json.dumps({"seconds": time.process_time() - start, "mean": mean, "quantile": quantile}))


if __name__ == "__main__":
    main(*sys.argv[1:])
