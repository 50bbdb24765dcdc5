"""usage: peer_pandas_log.py LOG.csv

pandas' transition matrix of an event log: it reads, sorts and cross-tabulates.
"""
import json
import sys
import time

import pandas


def main(path: str) -> None:
    start = time.process_time()
    log = pandas.read_csv(path, parse_dates=["timestamp"]).sort_values(["case_id", "timestamp"])
    matrix = pandas.crosstab(log["activity"], log.groupby("case_id")["activity"].shift(-1), normalize="index")
    print(json.dumps({"seconds": time.process_time() - start, "value": len(matrix)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
