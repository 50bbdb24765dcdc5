"""usage: peer_storm_chain.py CHAIN.tra LABEL read|exact|sound|optimistic|interval|best [reward]

Storm's chance of reaching LABEL in a chain in PRISM's explicit format. The three float methods give bounds at most 1e-13 apart,
which do not allow for rounding. Seconds are the CPU time of the solve alone; reading the model is reported apart.
`best` is the quickest of the three. `read` only reads it, in exact mode, and gives its number of states.
With `reward`, the question is the total, until the chain is absorbed, of 1 more than each state's number modulo 3.
"""
import json
import sys
import tempfile
import time
from collections import defaultdict
from fractions import Fraction
from functools import cache
from pathlib import Path

import stormpy
from stormpy import environments

sys.set_int_max_str_digits(0)


def as_drn(path: Path, label: str, exact: bool, has_reward: bool) -> str:
    names, *marks = path.with_suffix(".lab").read_text().splitlines()
    wanted = next(entry.split("=")[0] for entry in names.split() if entry.endswith(f'"{label}"'))
    targets = {line.split(":")[0] for line in marks if wanted in line.split()[1:]}
    shown = str if exact else cache(lambda chance: repr(float(Fraction(chance))))
    rows = defaultdict(list)
    for line in path.read_text().splitlines()[1:]:
        state, to, chance = line.split()
        rows[state].append(f"\t\t{to} : {shown(chance)}")
    lines = ["@type: DTMC", "@parameters", "", "@reward_models", "r" * has_reward, "@nr_states", str(len(rows)), "@nr_choices", str(len(rows)), "@model"]
    for state, row in rows.items():
        is_goal = row == [f"\t\t{state} : {shown('1')}"] if has_reward else state in targets
        reward = f" [{1 + int(state) % 3}]" * has_reward
        lines += [f"state {state}{reward}" + " init" * (state == "0") + " goal" * is_goal, "\taction 0", *row]
    return "\n".join(lines) + "\n"


def solve(model: object, method: str, question: str) -> tuple[float, str]:
    environment = environments.default(model)
    if method != "exact":
        solver, methods = environment.solver(), environments.NativeLinearEquationSolverMethod
        solver.native().precision = stormpy.Rational(f"1/{10**13}")
        if method != "sound":
            solver.set_linear_equation_solver_type(environments.EquationSolverType.NATIVE)
            solver.native().method = methods.OPTIMISTIC_VALUE_ITERATION if method == "optimistic" else methods.INTERVAL_ITERATION
    start = time.process_time()
    result = stormpy.model_checking(model, stormpy.parse_property(question), only_initial_states=True, environment=environment)
    return time.process_time() - start, str(result[model.initial_states[0]]).split()[0]


def main(path: str, label: str, method: str, reward: str = "") -> None:
    question = ("R" if reward else "P") + '=? [F "goal"]'
    exact = method in ("read", "exact")
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(as_drn(Path(path), label, exact, bool(reward)))
        file.flush()
        start = time.process_time()
        model = stormpy.build_model_from_drn[stormpy.Rational if exact else float](file.name)
        reading = time.process_time() - start
    if method == "read":
        print(json.dumps({"seconds": reading, "value": str(model.nr_states)}))
        return
    methods = ["sound", "optimistic", "interval"] if method == "best" else [method]
    seconds, value, method = min((*solve(model, method, question), method) for method in methods)
    print(json.dumps({"seconds": seconds, "reading_seconds": reading, "value": value, "method": method}))


if __name__ == "__main__":
    main(*sys.argv[1:])
