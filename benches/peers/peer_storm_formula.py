"""usage: peer_storm_formula.py BOARD.json
The mean under `stay` as a formula, for a d6 that shows 5 with the chance p, from Storm's parametric mode.
Seconds: CPU time of model checking only. The value is that of the formula at 3/10."""
import re, sys, tempfile
from fractions import Fraction
import stormpy
from common import emit, load, move, timed

goal, start, jumps = load(sys.argv[1])
lines = ["dtmc", "const double p;", "module game", f"s:[0..{goal}] init {start};"]
for square in range(goal):
    steps = (f"{'p' if roll == 5 else '(1-p)/5'}:(s'={move(goal, jumps, 'stay', square, roll)})" for roll in range(1, 7))
    lines.append(f"[] s={square} -> {' + '.join(steps)};")
lines += [f"[] s={goal} -> true;", "endmodule", f'label "goal" = s={goal};', f"rewards s<{goal} : 1; endrewards", ""]
with tempfile.NamedTemporaryFile("w") as file:
    file.write("\n".join(lines))
    file.flush()
    model = stormpy.build_model[stormpy.RationalFunction](stormpy.parse_prism_program(file.name))
question = stormpy.parse_property('R=? [F "goal"]')
seconds, formula = timed(lambda: stormpy.model_checking(model, question, only_initial_states=True).get_value(model.initial_states[0]))
exact = re.sub(r"(?<![\d^])\d+", r"Fraction(\g<0>)", str(formula)).replace("^", "**")
emit(seconds, eval(exact, {"Fraction": Fraction, "p": Fraction(3, 10)}))
