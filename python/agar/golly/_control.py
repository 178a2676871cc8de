"""Rules and stepping. agar chooses its engine, so an algorithm is only a name here."""

import operator
import re

from .. import _numbers
from .._errors import InputError
from ._state import command, number_in, separated, session, state

# Each with the base of its step.
_ALGORITHMS = {
    "QuickLife": 10,
    "HashLife": 8,
    "Generations": 8,
    "Larger than Life": 10,
    "JvN": 8,
    "Super": 8,
    "RuleLoader": 8,
}
_FOR_TWO_STATES = ("QuickLife", "HashLife")


def reset_step() -> None:
    tab = state().layer.tab
    tab.base, tab.exponent = _ALGORITHMS[getalgo()], 0


@command
def run(numgens: int) -> None:
    if operator.index(numgens) > 0:
        session().change("step", generations=_numbers.digits(numgens, "numgens"))


@command
def step() -> None:
    tab = state().layer.tab
    run(tab.base ** max(tab.exponent, 0))


@command
def setstep(exp: int) -> None:
    if operator.index(exp) > 40_000:
        raise InputError("a generation's number can have at most 10,000 digits")
    state().layer.tab.exponent = int(exp)


def getstep() -> int:
    return state().layer.tab.exponent


def setbase(base: int) -> None:
    state().layer.tab.base = min(max(operator.index(base), 2), 2_000_000_000)


def getbase() -> int:
    return state().layer.tab.base


@command
def reset() -> None:
    session().change("reset")


@command
def setgen(gen: str) -> None:
    generation = number_in(gen)
    if gen.strip().startswith(("+", "-")):
        generation = max(generation + _numbers.from_digits(getgen()), 0)
    if generation != _numbers.from_digits(getgen()):
        session().change("set_generation", generation=_numbers.digits(generation, "gen"))


@command
def getgen(sepchar: str = "") -> str:
    return separated(session().about["generation"], sepchar)


@command
def setrule(string: str) -> None:
    session().change("set_rule", rule=string or "B3/S23")


@command
def getrule() -> str:
    return str(session().about["rule"])


@command
def numstates() -> int:
    return int(session().about["states"])


@command
def getwidth() -> int:
    return session().about["sides"][0] or 0


@command
def getheight() -> int:
    return session().about["sides"][1] or 0


def numalgos() -> int:
    return len(_ALGORITHMS)


@command
def setalgo(string: str) -> None:
    names = [name for name in _ALGORITHMS if name.lower() == string.lower()]
    if string in ("RuleTable", "RuleTree"):
        names = ["RuleLoader"]
    if not names:
        raise InputError(f'no algorithm is named "{string}"')
    # Scripts count on these two to bring Life back.
    if names[0] in _FOR_TWO_STATES and numstates() > 2:
        setrule("B3/S23")
    tab = state().layer.tab
    tab.algorithm, tab.base, tab.exponent = names[0], _ALGORITHMS[names[0]], 0


@command
def getalgo(index: int | None = None) -> str:
    """The one that Golly would have for the rule, which is the one last set if that will do."""
    if index is not None:
        if not 0 <= index < len(_ALGORITHMS):
            raise InputError(f"there is no algorithm {index}")
        return list(_ALGORITHMS)[index]
    rule, chosen = getrule().partition(":")[0], state().layer.tab.algorithm
    if re.match(r"R\d+,", rule):
        return "Larger than Life"
    if rule in ("JvN29", "Nobili32", "Hutton32"):
        return "JvN"
    if "/" not in rule and not rule.startswith("MAP") and not re.fullmatch(r"W\d+", rule):
        return "Super" if rule.endswith(("History", "Super")) else "RuleLoader"
    if numstates() > 2:
        return "Super" if rule.endswith(("History", "Super", "Investigator")) else "Generations"
    return chosen if chosen in _FOR_TWO_STATES else "QuickLife"
