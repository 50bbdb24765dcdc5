"""usage: peer_storm_choices.py BOARD.json overshoot|bounce|stay
The least mean with a d4 or a d6, from Storm's exact mode. Seconds: median CPU time of model checking only."""
import sys, tempfile
from collections import Counter
from fractions import Fraction
import stormpy
from common import emit, load, move, timed

path, end = sys.argv[1:]
goal, start, jumps = load(path)
squares = [square for square in range(goal + 1) if square not in jumps or square == start or square in jumps.values()]
index = {square: number for number, square in enumerate(squares)}
lines = ["@type: MDP", "@parameters", "", "@reward_models", "turns", "@nr_states", str(len(squares)), "@nr_choices", str(2 * len(squares) - 1), "@model"]
for square in squares[:-1]:
    lines.append(f"state {index[square]} [1]" + " init" * (square == start))
    for action, sides in enumerate([4, 6]):
        ends = Counter(index[move(goal, jumps, end, square, roll)] for roll in range(1, sides + 1))
        lines += [f"\taction {action} [0]"] + [f"\t\t{to} : {Fraction(count, sides)}" for to, count in sorted(ends.items())]
lines += [f"state {index[goal]} [0] goal", "\taction 0 [0]", f"\t\t{index[goal]} : 1", ""]
with tempfile.NamedTemporaryFile("w") as file:
    file.write("\n".join(lines))
    file.flush()
    model = stormpy.build_model_from_drn[stormpy.Rational](file.name)
question = stormpy.parse_property('Rmin=? [F "goal"]')
emit(*timed(lambda: stormpy.model_checking(model, question, only_initial_states=True).get_value(model.initial_states[0])))
