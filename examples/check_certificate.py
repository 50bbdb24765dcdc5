#!/usr/bin/env python3
"""Checks a certificate that ladderchain wrote, without trusting ladderchain.

Usage: python3 check_certificate.py CERTIFICATE.json

A certificate holds a game, a Markov chain or a decision process, claims about it, and hints.
This program builds the chain from the rules, and uses the hints only as guesses to be
tested, so a wrong hint can get a true claim rejected, but never a false one accepted.
All arithmetic is on integers and fractions. The exit code is 0 only if every claim holds.

Part 1 has the rules of the game, part 2 has the four arguments, and part 3 says which
argument proves each claim. Part 0 is plumbing.
"""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import compress, count, islice, product
from math import lcm, prod
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

# ---- Part 0. Reading strictly, and arithmetic on intervals ------------------------------

MOST_BYTES = 200_000_000
MOST_DIGITS = 200_000
MOST_STATES = 1_000_000
MOST_PLAYERS = 100
MOST_DICE, MOST_SIDES = 100, 100_000
MOST_DISCOUNT_BITS = 40_000
MOST_TIE_STATES = 1000
MOST_OPERATIONS = 300_000_000

Node = TypeVar("Node", bound=Hashable)


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise ValueError(complaint)


def fields(value: Any, known: str) -> dict[str, Any]:
    """Returns a JSON object, which may have only the keys that `known` lists."""
    for key in sorted(value.keys() - known.split()):
        raise ValueError(f"the key {key!a} is not supported")
    return dict(value)


def listed(value: Any) -> list[Any]:
    require(isinstance(value, list), f"{value!a:.40} is not a list")
    return list(value)


def integer(value: Any) -> int:
    require(re.fullmatch("0|-?[1-9][0-9]*", str(value)), f"{value!r:.40} is not an integer")
    return int(value)


def within(value: Any, least: int, greatest: int) -> int:
    require(least <= integer(value) <= greatest, f"{value!r:.40} is not in {least}..{greatest}")
    return int(value)


def positive(value: Any) -> int:
    require(integer(value) > 0, f"{value!r:.40} is not positive")
    return int(value)


@cache
def fraction(text: str) -> Fraction:
    top, slash, bottom = text.partition("/")
    value = Fraction(integer(top), positive(bottom) if slash else 1)
    require(str(value) == text, f"{text!r:.40} is not in lowest terms")
    return value


@dataclass(frozen=True)
class Interval:
    """A number that is known to lie between two fractions."""

    low: Fraction
    high: Fraction

    @staticmethod
    def around(middle: Fraction | int, error: Fraction | int = 0) -> "Interval":
        return Interval(Fraction(middle - error), Fraction(middle + error))

    def __add__(self, other: "Interval") -> "Interval":
        return Interval(self.low + other.low, self.high + other.high)

    def __sub__(self, other: "Interval") -> "Interval":
        return Interval(self.low - other.high, self.high - other.low)

    def __mul__(self, other: "Interval") -> "Interval":
        ends = [a * b for a in (self.low, self.high) for b in (other.low, other.high)]
        return Interval(min(ends), max(ends))

    def __truediv__(self, other: "Interval") -> "Interval":
        require(other.low > 0, "a divisor is not known to be positive")
        return self * Interval(1 / other.high, 1 / other.low)


def reachable(roots: Iterable[Node], onward: Callable[[Node], Iterable[Node]]) -> list[Node]:
    found = list(dict.fromkeys(roots))
    seen = set(found)
    for node in found:
        require(len(found) <= MOST_STATES, f"there are over {MOST_STATES} states")
        for other in onward(node):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


def added(pairs: Iterable[tuple[Node, Fraction]]) -> dict[Node, Fraction]:
    """Adds up the probabilities of equal outcomes."""
    sums: dict[Node, Fraction] = {}
    for outcome, probability in pairs:
        sums[outcome] = sums[outcome] + probability if outcome in sums else probability
    return sums


# ---- Part 1. The rules, as docs/rules.md states them ------------------------------------

# A throw is a face, such as "3", "-2", "to 9" or "next 2 red", and whether it is a double.
Throw = tuple[str, bool]
Rows = dict[str, dict[str, Fraction]]


class Action(NamedTuple):
    """The expected reward of an action, and the probability of each next state."""

    reward: Fraction
    row: dict[str, Fraction]


def mixed(parts: Iterable[tuple[Action, Fraction]]) -> Action:
    """The action that plays each of some actions with the probability beside it."""
    parts = list(parts)
    row = added((to, share * p) for action, share in parts for to, p in action.row.items())
    return Action(sum((action.reward * share for action, share in parts), Fraction(0)), row)


def sum_of_dice(sides: list[int]) -> dict[str, Fraction]:
    require(sum(sides) * sum(sides[1:]) <= MOST_OPERATIONS // 10, "the dice are too large")
    ways = Counter({0: 1})
    for size in sides:
        ways, before = Counter(), ways
        for total, pips in product(before, range(1, size + 1)):
            ways[total + pips] += before[total]
    return {str(total): Fraction(number, prod(sides)) for total, number in ways.items()}


def throws_of(die: Any, names_doubles: bool) -> dict[Throw, Fraction]:
    """Reads a die such as "d6" or "2d6", or a map from faces to probabilities."""
    if isinstance(die, str):
        dice, sides = die.split("d")
        faces = sum_of_dice([within(sides, 1, MOST_SIDES)] * within(dice or 1, 1, MOST_DICE))
    else:
        faces = {face: fraction(text) for face, text in die.items() if fraction(text)}
    require(min(faces.values()) > 0 and sum(faces.values()) == 1, "the die is not a distribution")
    throws = {(face, False): probability for face, probability in faces.items()}
    if names_doubles and faces.keys() >= {"2", "4"} and all(map(str.isdecimal, faces)):
        # Two dice of a and b sides, with a <= b, have a + b as their greatest sum,
        # and show their least sum with probability 1/ab. No other die has doubles.
        top = within(max(map(integer, faces)), 4, 2 * MOST_SIDES)
        fits = [a for a in range(2, top // 2 + 1) if a * (top - a) * faces["2"] == 1]
        if fits and faces == sum_of_dice([fits[0], top - fits[0]]):
            for pips in range(1, fits[0] + 1):
                throws[str(2 * pips), False] -= faces["2"]
                throws[str(2 * pips), True] = faces["2"]
    return {throw: probability for throw, probability in throws.items() if probability}


def is_among(throw: Throw, faces: list[Any]) -> bool:
    face, is_double = throw
    return face in map(str, faces) or (is_double and "doubles" in faces)


class Piece(NamedTuple):
    square: int
    to_miss: int = 0
    rolls: int = 0  # The rolls of this turn so far, which matter only to a streak.
    origin: int = 0  # Where this turn began, which matters only to the penalty "undo".

    def __str__(self) -> str:
        missing = f" with {self.to_miss} to miss" if self.to_miss else ""
        rolling = f" after {self.rolls} from {self.origin}" if self.rolls else ""
        return f"{self.square}{missing}{rolling}"


class Game:
    def __init__(self, file: Any) -> None:
        board = fields(file, "name goal last start jumps miss again colours hold rules")
        rules = fields(board["rules"], "end die choose pick chained enter_on again_on streak meet")
        self.goal = within(board["goal"], 1, MOST_STATES)
        self.last = within(board.get("last", self.goal), self.goal, MOST_STATES)
        self.start = within(board["start"], 0, self.goal - 1)
        square = self.on_board
        self.jumps = {square(foot): square(head) for foot, head in board["jumps"].items()}
        self.miss = {square(at): positive(turns) for at, turns in board.get("miss", {}).items()}
        self.again = set(map(square, listed(board.get("again", []))))
        self.holds = {square(at): listed(faces) for at, faces in board.get("hold", {}).items()}
        colours = board.get("colours", {})
        self.colours = {name: sorted({*map(square, listed(colours[name]))}) for name in colours}
        special = [self.goal, *self.jumps, *self.miss, *self.again]
        require(len(set(special)) == len(special), "a square has two effects")

        self.end, self.meet = rules["end"], rules.get("meet", "share")
        self.chained = rules["chained"]
        self.enter_on = listed(rules.get("enter_on", []))
        self.again_on = listed(rules.get("again_on", []))
        streak = fields(rules.get("streak", {}), "rolls then")
        self.streak = positive(streak["rolls"]) if streak else None
        self.penalty = streak["then"] if streak else "stop"
        require(self.end in ("overshoot", "bounce", "stay"), "the end rule is unknown")
        require(self.end != "overshoot" or self.last == self.goal, "the board runs past its goal")
        require(self.meet in ("share", "bump", "swap"), "the rule for meeting is unknown")
        require(self.penalty in ("stop", "skip", "undo", "restart"), "the penalty is unknown")
        require(isinstance(self.chained, bool), "chained is neither true nor false")
        lists = [self.enter_on, self.again_on, *self.holds.values()]
        named = {str(face) for faces in lists for face in faces}
        require(("die" in rules) != ("choose" in rules), "there is not one list of dice")
        dice = listed(rules["choose"]) if "choose" in rules else [rules["die"]]
        self.dice = [throws_of(die, "doubles" in named) for die in dice]
        self.throws = self.dice[0]
        self.pick = within(rules.get("pick", 1), 1, MOST_DICE)
        self.has_choices = len(dice) > 1 or self.pick > 1
        require(len(dice) == 1 or self.pick == 1, "a pick is combined with a choice of dice")
        for face in named - {"doubles"} | {face for die in self.dice for face, _ in die}:
            self.landing(self.start, face)  # This rejects a face that cannot be read.

    def on_board(self, square: Any) -> int:
        return within(square, 0, self.last)

    def landing(self, square: int, face: str) -> int | None:
        """The square that a face moves a piece to, or None if the piece does not move."""
        if face.startswith("to "):
            target = self.on_board(face.removeprefix("to "))
        elif colour := re.fullmatch("next (?:([2-9]|[1-9][0-9]+) )?(.+)", face):
            beyond = [other for other in self.colours[colour[2]] if other > square]
            nth = positive(colour[1] or 1)
            target = beyond[nth - 1] if nth <= len(beyond) else self.goal
        elif integer(face) < 0:
            target = max(square + int(face), self.start) if square > self.start else square
        else:
            target = square + int(face)
        if target <= self.last:
            return None if target == square else target
        if self.end == "bounce":
            return self.on_board(2 * self.last - target)
        return self.goal if self.end == "overshoot" else None

    def after_jumps(self, square: int) -> int:
        if not self.chained:
            return self.jumps.get(square, square)
        for _ in range(len(self.jumps)):
            if square not in self.jumps:
                break
            square = self.jumps[square]
        require(square not in self.jumps, "the jumps form a cycle")
        return square

    def roll(self, piece: Piece, throw: Throw) -> tuple[Piece, bool, bool]:
        """Plays one roll. Returns the piece, whether it landed, and whether it rolls again."""
        if piece.to_miss:
            return Piece(piece.square, piece.to_miss - 1), False, False
        origin = piece.origin if piece.rolls else piece.square
        again = is_among(throw, self.again_on)
        is_last_roll = piece.rolls + 1 == self.streak
        if again and is_last_roll and self.penalty != "stop":
            squares = {"skip": piece.square, "undo": origin, "restart": self.start}
            return Piece(squares[self.penalty]), False, False

        waits = piece.square == self.start and self.enter_on and not is_among(throw, self.enter_on)
        is_held = piece.square in self.holds and not is_among(throw, self.holds[piece.square])
        landing = None if waits or is_held else self.landing(piece.square, throw[0])
        landed = landing is not None
        square = piece.square if landing is None else self.after_jumps(landing)
        if landed and square in self.miss:
            return Piece(square, self.miss[square]), landed, False
        again = again or (landed and square in self.again)
        if not again or is_last_roll or square == self.goal:
            return Piece(square), landed, False
        if not self.streak:
            return Piece(square), landed, True
        origin = origin if self.penalty == "undo" else 0
        return Piece(square, 0, piece.rolls + 1, origin), landed, True

    def turns(self, squares: list[int]) -> Rows:
        """The transition matrix of one piece, whose step is a whole turn."""

        @cache
        def one_roll(state: tuple[Piece, bool]) -> dict[tuple[Piece, bool], Fraction]:
            # A state is a piece, and whether it is in the middle of a turn.
            if state[0].square == self.goal:
                return {state: Fraction(1)}
            rolls = [(self.roll(state[0], throw), p) for throw, p in self.throws.items()]
            return added(((piece, again), p) for (piece, _, again), p in rolls)

        states = reachable([(Piece(square), False) for square in squares], one_roll)
        rows = {state: one_roll(state) for state in states}
        sources = defaultdict(set)
        for state in states:
            for target in rows[state]:
                sources[target].add(state)
        # Each state in the middle of a turn is bypassed. A path that enters it goes round its
        # loop some number of times and then leaves, and these paths form a geometric series.
        for middle in reversed([state for state in states if state[1]]):
            exits = rows.pop(middle)
            leaving = 1 - exits.pop(middle, 0)
            require(leaving, "a turn may never end")
            for state in sources[middle] & rows.keys():
                entering = rows[state].pop(middle) / leaving
                for target, p in exits.items():
                    rows[state][target] = rows[state].get(target, 0) + entering * p
                    sources[target].add(state)
        return {str(a): {str(b): p for (b, _), p in row.items()} for (a, _), row in rows.items()}

    def table(self, squares: list[int]) -> tuple[Rows, dict[str, Fraction]]:
        """The transition matrix of all the pieces, whose step is one roll, with the first
        state first. Also returns the probability that each state's roll ends a turn."""
        Seating = tuple[tuple[Piece, ...], int]  # The pieces, and the player who rolls next.
        rows: Rows = {}
        ends_turn: dict[str, Fraction] = {}
        roll = cache(self.roll)

        @cache
        def name(state: Seating) -> str:
            pieces, player = state
            if pieces[player].square == self.goal:
                return f"won by {player}"
            return f"{', '.join(map(str, pieces))}; {player}"

        def play(state: Seating, throw: Throw) -> Seating:
            pieces, player = state
            piece, landed, again = roll(pieces[player], throw)
            others = list(pieces)
            if landed and piece.square not in (self.start, self.goal) and self.meet != "share":
                moved = Piece(self.start if self.meet == "bump" else pieces[player].square)
                others = [moved if other.square == piece.square else other for other in others]
            others[player] = piece
            keeps_die = again or piece.square == self.goal
            return tuple(others), player if keeps_die else (player + 1) % len(pieces)

        def explore(state: Seating) -> Iterable[Seating]:
            mover = state[0][state[1]]
            if mover.square == self.goal:
                rows[name(state)] = {name(state): Fraction(1)}
                return []
            onward = added((play(state, throw), p) for throw, p in self.throws.items())
            rows[name(state)] = added((name(target), p) for target, p in onward.items())
            ending = (p for throw, p in self.throws.items() if not roll(mover, throw)[2])
            ends_turn[name(state)] = sum(ending, Fraction(0))
            return onward

        reachable([(tuple(map(Piece, squares)), 0)], explore)
        return rows, ends_turn

    def outcomes(self, square: int) -> dict[str, list[list[tuple[Action, Fraction]]]]:
        """For each piece before the goal and each die, the roll that each throw gives, with
        its probability. The reward of a roll is 1 if it ends the turn."""
        found: dict[str, list[list[tuple[Action, Fraction]]]] = {}

        def explore(piece: Piece) -> Iterator[Piece]:
            for die in self.dice if piece.square != self.goal else []:
                rolls = [(self.roll(piece, throw), p) for throw, p in die.items()]
                actions = [
                    (Action(Fraction(not again), {str(to): Fraction(1)}), p)
                    for (to, _, again), p in rolls
                ]
                found.setdefault(str(piece), []).append(actions)
                yield from (to for (to, _, _), _ in rolls)

        reachable([Piece(square)], explore)
        return found


# ---- Part 2. The four arguments ---------------------------------------------------------


@dataclass
class Measure:
    """A number for each state, as an integer over `scale`. The differences from the true
    numbers, in absolute value, sum to at most `error`."""

    numerators: dict[str, int]
    scale: int
    error: Fraction = Fraction(0)

    @staticmethod
    def of(values: Mapping[str, Fraction]) -> "Measure":
        scale = lcm(*(value.denominator for value in values.values()))
        numerators = {s: v.numerator * (scale // v.denominator) for s, v in values.items()}
        return Measure(numerators, scale)

    def on(self, states: Iterable[str]) -> Interval:
        total = sum(self.numerators.get(state, 0) for state in states)
        return Interval.around(Fraction(total, self.scale), self.error)

    def dot(self, exact: "Measure") -> Interval:
        total = sum(mass * exact.numerators.get(s, 0) for s, mass in self.numerators.items())
        greatest = Fraction(max(map(abs, exact.numerators.values()), default=0), exact.scale)
        return Interval.around(Fraction(total, self.scale * exact.scale), self.error * greatest)


class Chain:
    """A matrix P of probabilities, whose rows sum to at most 1."""

    operations = 0

    def __init__(self, rows: Rows) -> None:
        self.rows = {state: Measure.of(row) for state, row in rows.items()}
        self.size = sum(map(len, rows.values()))

    def onward(self, state: str) -> Iterable[str]:
        return self.rows[state].numerators

    def leading_to(self, targets: Iterable[str]) -> set[str]:
        sources = defaultdict(list)
        for state in self.rows:
            for target in self.onward(state):
                sources[target].append(state)
        return set(reachable(targets, sources.__getitem__))

    def advance(self, masses: dict[str, int]) -> dict[str, int]:
        """The row vector `masses` times P, once each mass has been rounded down to a
        multiple of its row's denominator."""
        moved: dict[str, int] = defaultdict(int)
        for state, mass in masses.items():
            row = self.rows[state]
            share = mass // row.scale
            self.operations += len(row.numerators) * (1 + mass.bit_length() // 1000)
            for target, weight in row.numerators.items():
                moved[target] += share * weight
        require(self.operations <= MOST_OPERATIONS, "the check needs too many steps")
        return moved

    def steps(self, start: Measure, scale: int) -> Iterator[Measure]:
        """ARGUMENT 1: the distribution after 0, 1, 2, ... steps, for rows that sum to 1.

        Rounding only ever drops mass, so each number is a lower bound. The true numbers sum
        to 1, so the dropped mass is the error. If `scale` is a multiple of enough powers of
        the denominators, nothing is dropped.
        """
        masses = {s: mass * scale // start.scale for s, mass in start.numerators.items()}
        while True:
            yield Measure(masses, scale, 1 - Fraction(sum(masses.values()), scale))
            masses = self.advance(masses)


class Region:
    """ARGUMENT 2: the expected visits to a set of states, before the chain leaves the set.

    Let Q be P restricted to the set. The hint z has an entry for each state of the set, with
    z >= 0 and z >= 1 + Qz. Substituting again and again gives z >= (I + Q + Q^2 + ...)1 = N1.
    So N is finite: the chain surely leaves, after at most z(s) steps on average from s.

    From a start m, the visits are v = mN. For any guess y, let r = m + yQ - y. Then
    v - y = rN, so the errors of y sum to at most |r|N1, which is at most |r|z.
    """

    def __init__(self, chain: Chain, bound: Any) -> None:
        self.chain = chain
        self.z = {state: positive(steps) for state, steps in bound.items()}
        self.longest = max(self.z.values(), default=0)
        for state, steps in self.z.items():
            row = chain.rows[state]
            later = sum(weight * self.z.get(to, 0) for to, weight in row.numerators.items())
            require((steps - 1) * row.scale >= later, f"the bound fails at state {state!r}")

    def visits(self, start: Measure, hint: Any) -> Measure:
        """The expected visits to each state of the set. Any other state has the probability
        that it is the first state outside the set, which is m + vP there."""
        scale = positive(fields(hint, "denominator numerators")["denominator"])
        guess = {state: integer(hint["numerators"].get(state, 0)) for state in self.z}
        guess = {state: y - y % self.chain.rows[state].scale for state, y in guess.items()}
        both = scale * start.scale
        inflow = {state: mass * start.scale for state, mass in self.chain.advance(guess).items()}
        for state, mass in start.numerators.items():
            inflow[state] = inflow.get(state, 0) + mass * scale
        guess = {state: y * start.scale for state, y in guess.items()}
        residual = sum(abs(inflow.get(state, 0) - y) * self.z[state] for state, y in guess.items())
        inside = Fraction(residual, both) + start.error * self.longest
        outside = inside + start.error
        return Measure(inflow | guess, both, inside + outside)


def tie_probability(p: list[int], scale: int, d: list[int], y: list[int], states: int) -> Fraction:
    """ARGUMENT 3: r(0), where r(k) is the sum over t of p(t)p(t + k), and p(t)/scale is the
    probability of finishing on turn t. The hints are two lists, D and Y, and * is convolution.

    For t >= len(D), (D*p)(t) has the form aQ^tb, for a matrix Q with at most `states` rows.
    By the Cayley-Hamilton theorem, once that many terms in a row are 0, all later ones are.
    Let w(k) be the sum of D(i)Y(j) over |i - j| = k. The sum over t of (D*p)(t)(Y*p)(t),
    which has finitely many terms, is the sum of w(k)r(k). If only w(0) is not 0, it is w(0)r(0).
    """

    def convolved(hint: list[int], t: int) -> int:
        return sum(entry * p[t - i] for i, entry in enumerate(hint[: t + 1]))

    head = len(p) - states
    require(len(y) <= len(d) <= head, "the hints D and Y are too long")
    require(not any(convolved(d, t) for t in range(head, len(p))), "D * p does not end")
    w = [0] * len(d)
    for (i, left), (j, right) in product(enumerate(d), enumerate(y)):
        w[abs(i - j)] += left * right
    require(w[0] and not any(w[1:]), "Y does not fit D")
    return Fraction(sum(convolved(d, t) * convolved(y, t) for t in range(head)), w[0] * scale**2)


@dataclass
class Process:
    """ARGUMENT 4: the optimal value of a Markov decision process.

    The hint v has a value for each state. An action's advantage is its reward, plus the
    expected v of the next state, minus v of its own. If no advantage is in the player's
    favour, then the reward so far plus v of the present state cannot improve on average, so
    no policy that arrives does better than v. The hint z is as in argument 2, for some policy.
    That policy arrives, and falls short of v by at most z times its greatest disadvantage.
    """

    actions: dict[str, list[Action]]  # Play stops in a state that has no entry.
    targets: set[str]
    start: dict[str, Fraction]
    sign: int  # It is 1 if the player maximizes, and -1 if the player minimizes.
    is_probability: bool
    factor: Fraction = Fraction(1)

    def attractor(self, actions: Mapping[str, list[Action]], always: bool) -> set[str]:
        """The states from which some policy, or every policy, may reach a target."""
        sources = defaultdict(list)
        for state, own in actions.items():
            for index, action in enumerate(own):
                for to in action.row:
                    sources[to].append((state, index))
        leading: dict[str, set[int]] = defaultdict(set)

        def joining(member: str) -> Iterator[str]:
            for state, index in sources[member]:
                leading[state].add(index)
                if not always or len(leading[state]) == len(actions[state]):
                    yield state

        return set(reachable(self.targets, joining))

    def contested(self) -> dict[str, list[Action]]:
        """The states whose values the hint must give, each with the actions that count."""
        states = reachable(
            self.start, lambda s: (to for action in self.actions.get(s, []) for to in action.row)
        )
        actions = {state: self.actions[state] for state in states if state in self.actions}
        if self.factor < 1:
            return actions
        if self.is_probability:
            # Elsewhere the probability is 0. If the player minimizes, every policy leaves these states.
            hopeful = self.attractor(actions, always=self.sign < 0)
            return {state: actions[state] for state in hopeful - self.targets}
        if self.sign > 0 or any(action.reward < 0 for own in actions.values() for action in own):
            require(self.attractor(actions, always=True) >= set(states), "a policy may not arrive")
            return actions
        # A policy that surely arrives never risks a state from which no policy does.
        operations = 0
        while not (sure := self.attractor(actions, always=False)) >= set(states):
            require(sure >= self.start.keys(), "no policy surely arrives")
            states = list(sure)
            actions = {
                s: [a for a in actions[s] if sure >= a.row.keys()] for s in sure - self.targets
            }
            operations += 100 * sum(map(len, actions.values()))
            require(operations <= MOST_OPERATIONS, "the check needs too many steps")
        return actions

    def optimum(self, values: dict[str, Fraction], z: dict[str, int]) -> Interval:
        actions = self.contested()
        v = defaultdict(Fraction, {state: values[state] for state in actions})
        if self.is_probability:
            v.update(dict.fromkeys(self.targets, Fraction(1)))
            # Play that never arrives is worth 0, which must be no better than v.
            require(self.sign < 0 or min(v.values(), default=0) >= 0, "a probability is negative")
        z = {state: steps for state, steps in z.items() if state in actions}

        def is_bounded(row: dict[str, Fraction]) -> bool:
            return all(to in z or to not in actions for to in row)

        def mean(row: dict[str, Fraction], of: Mapping[str, Fraction | int]) -> Fraction:
            return sum((p * of[to] for to, p in row.items() if to in of), Fraction(0))

        shortfall = Fraction(0)
        for state, own in actions.items():
            losses = [self.sign * (v[state] - a.reward - self.factor * mean(a.row, v)) for a in own]
            require(min(losses) >= 0, f"an action improves on the value of state {state!a}")
            if state in z:
                arrives = (
                    is_bounded(a.row) and z[state] >= 1 + self.factor * mean(a.row, z) for a in own
                )
                fitting = list(compress(losses, arrives))
                require(fitting, f"the bound fails at state {state!a}")
                shortfall = max(shortfall, min(fitting))
        require(is_bounded(self.start), "the bound omits the start")
        best = mean(self.start, v)
        attained = best - self.sign * shortfall * mean(self.start, z)
        return Interval(min(best, attained), max(best, attained))

    def optimum_within(self, horizon: int, scale: int) -> Interval:
        """Backward induction in units of 1/scale. A step rounds down by less than one unit."""
        rows = {
            s: [
                Measure.of({"": a.reward} | {f" {to}": self.factor * p for to, p in a.row.items()})
                for a in own
            ]
            for s, own in self.actions.items()
        }
        size = sum(len(row.numerators) for own in rows.values() for row in own)
        operations = horizon * size * (1 + scale.bit_length() // 1000)
        require(operations <= MOST_OPERATIONS, "the check needs too many steps")
        # The key "" carries the reward, and the key of a state begins with a space.
        fixed = {"": scale} | {f" {target}": scale * self.is_probability for target in self.targets}
        v, roundings = fixed, 0
        for _ in range(horizon):
            earlier, is_rounded = dict(fixed), False
            for state, own in rows.items():
                worths = [
                    divmod(sum(w * v.get(to, 0) for to, w in row.numerators.items()), row.scale)
                    for row in own
                ]
                earlier[f" {state}"] = (max if self.sign > 0 else min)(whole for whole, _ in worths)
                is_rounded = is_rounded or any(rest for _, rest in worths)
            v, roundings = earlier, roundings + is_rounded
        least = sum(p * Fraction(v.get(f" {state}", 0), scale) for state, p in self.start.items())
        return Interval(Fraction(least), least + Fraction(roundings, scale))


# ---- Part 3. The claims -----------------------------------------------------------------

ONE, TWO = Interval.around(1), Interval.around(2)


def distribution(pairs: Any, states: Mapping[str, Any]) -> dict[str, Fraction]:
    row = {state: fraction(text) for state, text in map(listed, listed(pairs))}
    require(len(row) == len(pairs), "a state is repeated")
    weights = Measure.of(row)
    require(row.keys() <= states.keys(), "a state is not in the list of states")
    require(min(weights.numerators.values()) > 0, "a probability is not positive")
    require(sum(weights.numerators.values()) == weights.scale, "probabilities do not sum to 1")
    return row


class Problem:
    """A game or a chain. T is the time at which the first player, or the chain, finishes."""

    def __init__(self, file: Any) -> None:
        self.game = Game(file["game"]) if "game" in file else None
        self.file = file
        self.hints = file["hints"]
        if self.game:
            self.squares = [self.game.on_board(square) for square in listed(file["squares"])]
            require(self.game.goal not in self.squares, "a player begins on the goal")
            require(not self.game.has_choices, "a game with pick or choose is not one chain")
            self.rows = self.game.turns(self.squares)
            self.ends = {str(self.game.goal)}
            self.starts = [Measure({str(square): 1}, 1) for square in self.squares]
        else:
            chain = fields(file["chain"], "states start start_distribution absorbing steps")
            states = listed(chain["states"])
            require(all(isinstance(state, str) for state in states), "a state's name is not text")
            steps: dict[str, list[Any]] = {state: [] for state in states}
            for step in listed(chain["steps"]):
                require(len(step) == 3, "a step has an unknown key")
                steps[step["from"]].append([step["to"], step["probability"]])
            self.rows = {state: distribution(row, steps) for state, row in steps.items()}
            self.ends = set(listed(chain["absorbing"]))
            require(all(self.rows[end] == {end: 1} for end in self.ends), "an end can be left")
            shares = chain.get("start_distribution")
            require((chain.get("start") is None) != (shares is None), "there is not one start")
            start = distribution([[chain["start"], "1"]] if shares is None else shares, steps)
            self.starts = [Measure.of(start)] * within(file.get("players", 1), 1, MOST_PLAYERS)
        self.players = within(len(self.starts), 1, MOST_PLAYERS)
        self.start = self.starts[0]
        self.chain = Chain(self.rows)
        self.hopeful = self.chain.leading_to(self.ends)
        self.history: list[Interval] = []

    @cached_property
    def region(self) -> Region:
        hint = fields(self.hints["transient"], "bound visits timed_visits")
        return Region(self.chain, hint["bound"])

    @cached_property
    def visits(self) -> Measure:
        return self.region.visits(self.start, self.hints["transient"]["visits"])

    @cached_property
    def exits(self) -> set[str]:
        """The states by which the chain can leave the region."""
        return self.visits.numerators.keys() - self.region.z.keys()

    @cached_property
    def timed_visits(self) -> Measure:
        """The visits from the start v. A visit at time t counts t + 1 times in them."""
        inside = {state: self.visits.numerators[state] for state in self.region.z}
        start = Measure(inside, self.visits.scale, self.visits.error)
        return self.region.visits(start, self.hints["transient"]["timed_visits"])

    @cached_property
    def outcomes(self) -> Measure:
        """The visits, checked to say which end is reached, and when."""
        require(self.exits & self.hopeful <= self.ends, "the region omits a state that can finish")
        return self.visits

    def absorbed(self, state: str) -> Interval:
        require(state in self.ends, "the state is not absorbing")
        return self.outcomes.on([state])

    def finish(self) -> Interval:
        return ONE if self.exits <= self.ends else self.outcomes.on(self.ends)

    def mean(self) -> Interval:
        require(self.exits <= self.ends, "the chain is not shown to end")
        return self.visits.on(self.region.z)

    def variance(self) -> Interval:
        """The mean of T^2 is the sum over t of (2t + 1) P(T > t)."""
        mean = self.mean()
        return TWO * self.timed_visits.on(self.region.z) - mean - mean * mean

    def mean_given_finish(self) -> Interval:
        return self.timed_visits.on(self.ends) / self.finish()

    @cached_property
    def walk(self) -> Iterator[Measure]:
        return self.chain.steps(self.start, positive(self.hints["scale"]))

    def cdf(self, time: int) -> Interval:
        within(time, -1, MOST_STATES)
        while len(self.history) <= time:
            self.history.append(next(self.walk).on(self.ends))
        return self.history[time] if time >= 0 else Interval.around(0)

    def quantile(self, level: Fraction, time: int) -> Interval:
        require(self.cdf(time - 1).high < level <= self.cdf(time).low, "it is another time")
        return Interval.around(time)

    @cached_property
    def stationary(self) -> tuple[dict[str, list[str]], dict[str, Interval]]:
        """The closed classes, and each state's stationary probability in its class.

        The hint names one anchor in each class. A state's probability is its share of the
        visits between two visits to the anchor, to which the chain surely returns.
        """
        hint = fields(self.hints["cycles"], "anchors bound visits")
        region = Region(self.chain, hint["bound"])
        classes = {anchor: reachable([anchor], self.chain.onward) for anchor in hint["anchors"]}
        for anchor, states in classes.items():
            require(anchor not in region.z, "an anchor is inside the region")
            require(set(states[1:]) <= region.z.keys(), "a class is not shown to be recurrent")
        first_steps = added(step for anchor in classes for step in self.rows[anchor].items())
        visits = region.visits(Measure.of(first_steps), hint["visits"])
        shares: dict[str, Interval] = {}
        for states in classes.values():
            cycle = visits.on(states)
            shares |= {state: visits.on([state]) / cycle for state in states}
        return classes, shares

    @cached_property
    def long_run(self) -> dict[str, Interval]:
        classes, shares = self.stationary
        require(self.exits <= shares.keys(), "the region omits a transient state")
        require(not shares.keys() & self.region.z.keys(), "the region has a recurrent state")
        entered = {anchor: self.visits.on(states) for anchor, states in classes.items()}
        return {s: entered[anchor] * shares[s] for anchor in classes for s in classes[anchor]}

    def reward(self, name: str) -> dict[str, Fraction]:
        rewards = {state: fraction(text) for state, text in self.file["rewards"][name].items()}
        require(rewards.keys() <= self.rows.keys(), "a reward is for an unknown state")
        return rewards

    def total(self, name: str) -> Interval:
        rewards = Measure.of(self.reward(name))
        factor = 1 / (1 + fraction(self.file.get("discount", "0")))
        if "horizon" in self.file:
            horizon = within(self.file["horizon"], 0, MOST_STATES)
            bits = max(abs(factor.numerator), factor.denominator).bit_length() - 1
            require(horizon * bits <= MOST_DISCOUNT_BITS, "the discounted horizon is too long")
            walk = islice(self.chain.steps(self.start, positive(self.hints["scale"])), horizon)
            terms = (at.dot(rewards) * Interval.around(factor**t) for t, at in enumerate(walk))
            return sum(terms, Interval.around(0))
        if factor == 1:
            earning = self.chain.leading_to(s for s, n in rewards.numerators.items() if n)
            require(not self.exits & earning, "the rewards are not shown to stop")
            return self.visits.dot(rewards)
        require(0 < factor < 1, "the discount is negative")
        rows = {s: {to: factor * p for to, p in row.items()} for s, row in self.rows.items()}
        hint = fields(self.hints["discounted"], "bound visits")
        region = Region(Chain(rows), hint["bound"])
        visits = region.visits(self.start, hint["visits"])
        require(visits.numerators.keys() <= region.z.keys(), "the region omits a state")
        return visits.dot(rewards)

    def per_step(self, name: str) -> Interval:
        rewards = self.reward(name)
        terms = (share * Interval.around(rewards.get(s, 0)) for s, share in self.long_run.items())
        return sum(terms, Interval.around(0))

    @cached_property
    def race(self) -> tuple[list[Interval], Callable[[], Interval]]:
        """Each player's probability of winning, and the mean number of all players' turns."""
        if not self.game or self.game.meet == "share" or self.players == 1:
            return self.independent_race()
        rows, ends_turn = self.game.table(self.squares)
        chain = Chain(rows)
        region = Region(chain, fields(self.hints["table"], "bound visits")["bound"])
        visits = region.visits(Measure({next(iter(rows)): 1}, 1), self.hints["table"]["visits"])
        wins = [f"won by {player}" for player in range(self.players)]
        stuck = visits.numerators.keys() - region.z.keys() - set(wins)
        require(not stuck & chain.leading_to(wins), "the region omits a state that can finish")

        def turns() -> Interval:
            require(not stuck, "the race is not shown to end")
            return visits.dot(Measure.of(ends_turn))

        return [visits.on([win]) for win in wins], turns

    def independent_race(self) -> tuple[list[Interval], Callable[[], Interval]]:
        """Players who never meet are independent, so their probabilities multiply.

        Argument 1 gives a lower bound for each player's win, and for all being trapped.
        What these bounds leave of 1 is the probability of the games that were not followed
        to their end. In such a game, the first player has at most max z turns to go on average.
        """
        hint = fields(self.hints["race"], "scale tolerance")
        scale, tolerance = positive(hint["scale"]), fraction(hint["tolerance"])
        require(tolerance > 0, "the tolerance is not positive")
        names = [str(start) for start in self.starts]
        walks = {str(start): self.chain.steps(start, scale) for start in self.starts}
        traps = self.rows.keys() - self.hopeful
        require(not any(self.ends & start.numerators.keys() for start in self.starts), "no race")
        now = {name: next(walk).numerators for name, walk in walks.items()}
        playing = [sum(now[name].values()) for name in names]
        wins, turns, whole = [0] * self.players, 0, scale**self.players
        for rounds in count(1):
            # Finished mass is taken out, so that what is found on an end has just arrived.
            now = {name: next(walk).numerators for name, walk in walks.items()}
            arrived = {name: sum(now[name].pop(end, 0) for end in self.ends) for name in now}
            for player, name in enumerate(names):
                others = prod(playing[:player]) * prod(playing[player + 1 :])
                turns += others * playing[player]
                wins[player] += others * arrived[name]
                playing[player] = sum(now[name].values())
            trapped = prod(sum(now[name].get(trap, 0) for trap in traps) for name in names)
            self.chain.operations += self.players**2 * (1 + whole.bit_length() // 100)
            unknown = whole - sum(wins) - trapped
            if unknown * tolerance.denominator <= whole * tolerance.numerator:
                break
            require(rounds < MOST_STATES and any(playing), "the race is not settled")

        def mean_turns() -> Interval:
            self.mean()  # This shows that the first player surely finishes.
            more = unknown * self.players * (rounds + self.region.longest + 1)
            return Interval(Fraction(turns, whole), Fraction(turns + more, whole))

        bounds = [Interval(Fraction(win, whole), Fraction(win + unknown, whole)) for win in wins]
        return bounds, mean_turns

    @cached_property
    def wins(self) -> list[Interval]:
        if "tie" not in self.hints:
            return self.race[0]
        # Of two equal players who surely finish, each is as likely as the other to need fewer
        # turns, and the first also wins the ties.
        require(not self.game or self.game.meet == "share", "the players are not independent")
        require(self.starts == [self.start] * 2, "there are not two equal players")
        require(not self.ends & self.start.numerators.keys(), "no race")
        self.mean()
        hint = fields(self.hints["tie"], "D Y")
        states = len(self.region.z)
        last = 2 * within(states, 1, MOST_TIE_STATES) + 1
        scale = self.start.scale * lcm(*(row.scale for row in self.chain.rows.values())) ** last
        walk = islice(self.chain.steps(self.start, scale), last + 1)
        cdf = [sum(at.numerators.get(end, 0) for end in self.ends) for at in walk]
        p = [now - before for now, before in zip(cdf, [0, *cdf])]
        d, y = ([integer(entry) for entry in hint[name]] for name in "DY")
        tie = tie_probability(p, scale, d, y, states)
        return [Interval.around((1 + tie) / 2), Interval.around((1 - tie) / 2)]

    def value(self, path: str, claim: str) -> tuple[str, Interval]:
        """Says in words what a path of the report means, and bounds its true value."""
        section, _, rest = path.partition("/")
        name, _, last = rest.rpartition("/")
        match [section, *rest.split("/")]:
            case ["length", "finish"]:
                return "The probability that T is finite", self.finish()
            case ["length", "mean"]:
                return "The mean of T", self.mean()
            case ["length", "variance"]:
                return "The variance of T", self.variance()
            case ["length", "mean_given_finish"]:
                return "The mean of T, given that T is finite,", self.mean_given_finish()
            case ["distribution", "pmf", index]:
                time = within(index, 0, MOST_STATES) + 1
                return f"P(T = {time})", self.cdf(time) - self.cdf(time - 1)
            case ["distribution", "cdf", index]:
                time = within(index, 0, MOST_STATES) + 1
                return f"P(T <= {time})", self.cdf(time)
            case ["distribution", "quantiles", level] if re.fullmatch(r"0\.[0-9]*[1-9]", level):
                return f"The {level} quantile of T", self.quantile(Fraction(level), integer(claim))
            case ["race", "wins", index]:
                player = within(index, 0, self.players - 1)
                return f"The probability that player {player + 1} wins", self.wins[player]
            case ["race", "advantage"]:
                return "Player 1's probability minus player 2's", self.wins[0] - self.wins[1]
            case ["race", "turns"]:
                return "The mean number of all players' turns", self.race[1]()
            case ["absorbed", *_]:
                return f"The probability of absorption in {rest!a}", self.absorbed(rest)
            case ["long_run", *_]:
                return f"The long-run share of time in {rest!a}", self.long_run[rest]
            case ["classes", index, "stationary", *_] if index.isdecimal():
                state = rest.split("/", 2)[2]
                words = f"The stationary probability of {state!a} in its closed class"
                return words, self.stationary[1][state]
            case ["rewards", *_] if last == "total":
                return f"The expected total of the reward {name!a}", self.total(name)
            case ["rewards", *_] if last == "per_step":
                return f"The long-run mean of the reward {name!a} per step", self.per_step(name)
        raise ValueError("this kind of claim is not supported")


def value_hints(file: Any) -> tuple[dict[str, Fraction], dict[str, int]]:
    hint = fields(file["hints"]["optimum"], "denominator values bound")
    scale = positive(hint["denominator"])
    values = {state: Fraction(integer(units), scale) for state, units in hint["values"].items()}
    return values, {state: positive(steps) for state, steps in hint["bound"].items()}


def optimal_value(file: Any) -> tuple[str, Interval]:
    stated = fields(
        file["decisions"], "aim objective start targets avoided actions horizon discount"
    )
    sign = {"max": 1, "min": -1}[stated["aim"]]
    is_probability = {"probability": True, "reward": False}[stated["objective"]]
    stops = [*listed(stated["targets"]), *listed(stated["avoided"])]
    states = dict.fromkeys([*stops, *stated["actions"]])
    require(all(isinstance(state, str) for state in states), "a state's name is not text")
    require(len(states) == len(stops) + len(stated["actions"]), "a state is repeated")

    def action(entry: Any) -> Action:
        fields(entry, "action steps" if is_probability else "action steps reward")
        return Action(fraction(entry.get("reward", "0")), distribution(entry["steps"], states))

    actions = {state: list(map(action, listed(own))) for state, own in stated["actions"].items()}
    require(all(actions.values()), "a state has no action")
    rate = fraction(stated.get("discount", "0"))
    require(rate == 0 or (rate > 0 and not is_probability), "the discount is not supported")
    start = distribution(stated["start"], states)
    process = Process(actions, set(stated["targets"]), start, sign, is_probability, 1 / (1 + rate))
    quantity = "probability of reaching a target" if is_probability else "expected total reward"
    words = f"The {'greatest' if sign > 0 else 'least'} {quantity}"
    if rate:
        words += f", discounted at the rate {rate},"
    elif not is_probability and sign < 0 and "horizon" not in stated:
        words += ", among the policies that surely reach a target,"
    if "horizon" not in stated:
        return words, process.optimum(*value_hints(file))
    horizon = within(stated["horizon"], 0, MOST_STATES)
    scale = positive(fields(file["hints"]["optimum"], "scale")["scale"])
    return f"{words} within {horizon} steps", process.optimum_within(horizon, scale)


def least_mean(file: Any) -> tuple[str, Interval]:
    game = Game(file["game"])
    square = game.on_board(listed(file["squares"])[0])
    values, z = value_hints(file)

    def rank(outcome: tuple[Action, Fraction]) -> tuple[Fraction, bool, int]:
        (to,) = outcome[0].row
        is_home = to == str(game.goal)
        return (
            outcome[0].reward + (0 if is_home else values[to]),
            not is_home and to not in z,
            z.get(to, 0),
        )

    def picked(die: list[tuple[Action, Fraction]]) -> Iterator[tuple[Action, Fraction]]:
        """No way of picking among the throws is worth less under v than to play the throw
        that is worth least, and every way may lead to the same states."""
        no_better = Fraction(1)
        for action, p in sorted(die, key=rank) if game.pick > 1 else die:
            yield action, no_better**game.pick - (no_better - p) ** game.pick
            no_better -= p

    actions = {
        piece: [mixed(picked(die)) for die in dice] for piece, dice in game.outcomes(square).items()
    }
    process = Process(actions, {str(game.goal)}, {str(square): Fraction(1)}, -1, False)
    return "The least mean of T, over all policies,", process.optimum(values, z)


def verify(claim: str, truth: Interval) -> str:
    """Checks a fraction or a decimal against bounds on the truth, and words the verdict."""
    if decimal := re.fullmatch(r"-?[0-9]+\.([0-9]+)", claim):
        # Python rounds a fraction half to even, and rounding keeps numbers in order.
        places = len(decimal[1])
        rounded = {round(truth.low, places), round(truth.high, places)}
        require(rounded == {Fraction(claim)}, "it is false, or the hints do not prove it")
        return f"rounds to {claim}"
    require(truth.low == fraction(claim) == truth.high, "it is false, or the hints do not prove it")
    if len(claim) <= 60:
        return f"is exactly {claim}"
    whole, part = divmod(round(abs(truth.low) * 10**12), 10**12)
    digits = max(map(len, claim.lstrip("-").split("/")))
    about = f"{'-' * (truth.low < 0)}{whole}.{part:012}"
    return f"is exactly the claimed fraction of {digits} digits, which rounds to {about}"


def described(key: str, value: Any) -> Iterator[str]:
    """The lines that show a part of the problem. A very long part is cut short."""
    if key in ("game", "chain", "rules", "decisions"):
        for inner in value.items():
            yield from described(*inner)
    else:
        text = json.dumps(value)
        yield f"  {key}: {text[:2000]}{' ... (the rest is in the file)' * (len(text) > 2000)}"


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    unique = dict(pairs)
    require(len(unique) == len(pairs), "a key is repeated")
    return unique


def check(text: bytes) -> Iterator[str]:
    """Yields the lines of the verdict, or raises an error that says why there is none."""
    require(len(text) <= MOST_BYTES, f"the file has over {MOST_BYTES} bytes")
    file = json.loads(text, object_pairs_hook=without_repeats, parse_float=integer)
    require(integer(file["certificate"]) == 1, "this version of the format is not supported")
    require(file["claims"], "there are no claims")
    own = "game squares" if "game" in file else "decisions chain players rewards horizon discount"
    fields(file, f"certificate generator claims hints {own}")
    fields(file["hints"], "transient discounted cycles table scale race tie optimum")
    require(
        "game" in file or "chain" in file or file.keys().isdisjoint(own.split()[1:]),
        "a setting has no chain",
    )
    problem = cache(lambda: Problem(file))
    optima = {"optimum/value": optimal_value, "strategy/mean": least_mean}
    kinds = {"game": "game", "chain": "Markov chain", "decisions": "Markov decision process"}
    for key in file:
        if key in kinds:
            yield f"The {kinds[key]} is:"
        if key not in ("certificate", "generator", "claims", "hints"):
            yield from described(key, file[key])
    if "game" in file:
        yield "T is the number of turns that the first player needs alone."
    if "chain" in file:
        problem()  # This rejects a faulty chain, even if no claim is about it.
        yield "T is the number of steps to absorption."
    for path, claim in file["claims"].items():
        try:
            words, truth = optima[path](file) if path in optima else problem().value(path, claim)
            yield f"{words} {verify(claim, truth)}."
        except ValueError as error:
            raise ValueError(f"the claim {path!a} fails: {error}") from error
    yield f"Verified: all {len(file['claims'])} claims hold."


class Rejected(Exception):
    """The reason why a certificate is not accepted."""


def verdict(text: bytes) -> str:
    sys.set_int_max_str_digits(MOST_DIGITS)
    try:
        return "\n".join(check(text))
    except KeyError as error:
        raise Rejected(f"{error.args[0]!a} is missing") from error
    except (json.JSONDecodeError, ArithmeticError, AttributeError, IndexError, TypeError) as error:
        raise Rejected(f"the file is damaged ({error})") from error
    except (ValueError, RecursionError) as error:
        raise Rejected(error) from error


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("Usage: python3 check_certificate.py CERTIFICATE.json")
    try:
        with Path(sys.argv[1]).open("rb") as file:
            print(verdict(file.read(MOST_BYTES + 1)))
    except (OSError, Rejected) as reason:
        sys.exit(f"Rejected: {reason}.")


if __name__ == "__main__":
    main()
