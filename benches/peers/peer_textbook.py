"""usage: peer_textbook.py FILE QUESTION PEER

Answers one of the questions of benches/textbook.rs, from the file. Only sympy's answer is exact.
"""
import json
import os
import sys
import time

os.environ["OPENBLAS_NUM_THREADS"] = "1"
import numpy as np
import pandas
import quantecon
from scipy import sparse
from scipy.sparse import csgraph, linalg
from sympy import QQ
from sympy.polys.matrices import DomainMatrix


def read_sparse(path: str) -> sparse.csr_matrix:
    source, target, weight = pandas.read_csv(path, sep=" ", skiprows=1, header=None).to_numpy().T
    weights = sparse.csr_matrix((weight.astype(float), (source, target)))
    return sparse.csr_matrix(sparse.diags(1 / np.asarray(weights.sum(axis=1)).ravel()) @ weights)


def classes_by_scipy(path: str) -> str:
    matrix = read_sparse(path)
    count, labels = csgraph.connected_components(matrix, connection="strong")
    source, target = matrix.nonzero()
    closed = np.setdiff1d(np.arange(count), labels[source[labels[source] != labels[target]]])
    firsts = np.unique(labels, return_index=True)[1][closed]
    depths = csgraph.dijkstra(matrix, indices=firsts, unweighted=True, min_only=True)
    inside = np.isfinite(depths[source])
    gaps = (depths[source[inside]] + 1 - depths[target[inside]]).astype(int)
    periods = np.zeros(count, dtype=int)
    np.gcd.at(periods, labels[source[inside]], gaps)
    return f"{count} {periods.sum()}"


def classes_by_quantecon(path: str) -> str:
    graph = quantecon.DiGraph(read_sparse(path))
    periods = [graph.subgraph(members).period for members in graph.sink_strongly_connected_components]
    return f"{graph.num_strongly_connected_components} {sum(periods)}"


def stationary(path: str) -> str:
    matrix = read_sparse(path)
    system = (sparse.identity(matrix.shape[0]) - matrix).T.tocsc()
    visits = linalg.spsolve(system[1:, 1:], matrix[0, 1:].toarray().ravel(), permc_spec="MMD_AT_PLUS_A")
    return str(visits[-1] / (1 + visits.sum()))


def passage(path: str) -> str:
    weights = np.loadtxt(path, delimiter=",")
    size = len(weights)
    inverse = np.linalg.inv(np.identity(size) - weights / weights.sum(axis=1, keepdims=True) + 1 / size)
    shares = inverse.mean(axis=0)
    return str(((np.identity(size) + inverse.diagonal() - inverse) / shares)[-1, -1])


def exact_passage(path: str) -> str:
    with open(path) as file:
        weights = [[int(cell) for cell in line.split(",")] for line in file]
    size = len(weights)
    rows = [[QQ(int(i == j)) - QQ(weight, sum(row)) + QQ(1, size) for j, weight in enumerate(row)] for i, row in enumerate(weights)]
    inverse = DomainMatrix(rows, (size, size), QQ).inv().to_list()
    shares = [sum(row[j] for row in inverse) / size for j in range(size)]
    times = [[str((int(i == j) + inverse[j][j] - inverse[i][j]) / shares[j]) for j in range(size)] for i in range(size)]
    return times[-1][-1]


def main(path: str, question: str, peer: str) -> None:
    classes = classes_by_scipy if peer == "SciPy" else classes_by_quantecon
    answer = {"classes": classes, "stationary": stationary, "passage": passage, "passage-exact": exact_passage}[question]
    start = time.process_time()
    value = answer(path)
    print(json.dumps({"seconds": time.process_time() - start, "value": value}))


if __name__ == "__main__":
    main(*sys.argv[1:])
