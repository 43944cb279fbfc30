"""The second oracle's other half: what the values in one element can come to, exactly and by real evaluation."""

import cmath
import sys
from fractions import Fraction
from functools import reduce
from math import ceil, floor, inf, log2, prod, sqrt, trunc
from operator import add, mul, truediv

import ml_dtypes
import numpy as np

from scattercheck.oracles.rules import Reducer, Winner

SUMS = (Reducer.ADD, Reducer.SUB, Reducer.MEAN, Reducer.SQRT_N)
WIDER = {"float16": np.float32, "bfloat16": np.float32, "float32": np.float64, "complex64": np.complex128}


def is_exact(dtype):
    return dtype.kind in "iub"


def wrapped(number, dtype):
    if dtype.kind == "b":
        return np.bool_(number)
    low = int(np.iinfo(dtype).min)
    return dtype.type((number - low) % 2 ** (8 * dtype.itemsize) + low)


def contenders(cell, rules):
    """The lists of updates of which one decides the element."""
    if rules.reducer is not Reducer.ASSIGN and not rules.buffered:
        return [cell.updates]
    updates = {Winner.ANY: cell.updates, Winner.FIRST: cell.updates[:1], Winner.LAST: cell.updates[-1:]}[rules.winner]
    return [[update] for update in updates]


def formula(rules, old, updates, alpha=1):
    """In whatever arithmetic the numbers bring: fractions, or Python's floats."""
    own = [old] * rules.include_self
    terms = own + updates
    match rules.reducer:
        case Reducer.ASSIGN:
            return updates[-1]
        case Reducer.ADD:
            return sum(own) + alpha * sum(updates)
        case Reducer.SUB:
            return sum(own) - alpha * sum(updates)
        case Reducer.MUL:
            return prod(terms)
        case Reducer.DIV:
            return prod(own) / prod(updates)
        case Reducer.MIN:
            return min(terms)
        case Reducer.MAX:
            return max(terms)
        case Reducer.MEAN:
            return sum(terms) / len(terms)
        case Reducer.SQRT_N:
            return sum(terms) / Fraction(sqrt(len(terms)))


def exact(rules, old, updates, alpha):
    """A fraction, or for complex numbers the value in double precision. None where there is no finite value."""
    old = old if rules.include_self else updates[0]
    numbers = [number.item() for number in (old, *updates)]
    if not all(map(cmath.isfinite, numbers)) or (rules.reducer is Reducer.DIV and 0 in numbers[1:]):
        return None
    if old.dtype.kind != "c":
        numbers = [Fraction(number) for number in numbers]
    try:
        return formula(rules, numbers[0], numbers[1:], alpha)
    except (ZeroDivisionError, OverflowError):
        return None


def generous_error(rules, old, updates, alpha):
    """Twice the textbook bound on rounding. Infinite where a number may overflow or underflow on the way."""
    if rules.reducer not in (*SUMS, Reducer.MUL, Reducer.DIV):
        return 2 * float(ml_dtypes.finfo(updates[0].dtype).tiny)
    info = ml_dtypes.finfo(updates[0].dtype)
    numbers = [complex(number.item()) for number in [old] * rules.include_self + updates]
    sizes = [abs(number.real) + abs(number.imag) for number in numbers]
    count, eps = len(sizes), float(info.eps)
    if count * eps > 0.25:
        return inf
    if rules.reducer in SUMS:
        total = sum(sizes) * alpha
        return (count + 5) * (eps * total + 4 * float(info.tiny)) * 2 if total < float(info.max) / 4 else inf
    if sum(abs(log2(size)) + 1 for size in sizes if size) > -log2(float(info.tiny)) / 2 - 1:
        return inf
    return 16 * count * eps * float(abs(exact(rules, old, updates, alpha)))


def _tree(function, numbers, random):
    """Any order and any association."""
    numbers = list(numbers)
    while len(numbers) > 1:
        numbers.append(function(*(numbers.pop(random.randrange(len(numbers))) for _ in range(2))))
    return numbers[0]


def _integer(rules, old, updates, alpha, random):
    dtype, rounding = updates[0].dtype, random.choice((floor, trunc))
    if rules.reducer is Reducer.DIV:
        if not all(updates):
            return wrapped(random.randrange(100), dtype)
        steps = random.sample(updates, len(updates))
        return reduce(lambda a, b: wrapped(rounding(Fraction(int(a), int(b))), dtype), steps, old)
    value = exact(rules, old, updates, alpha)
    if rules.reducer is Reducer.MEAN and random.random() < 0.5:
        count = len(updates) + rules.include_self
        value = Fraction(int(wrapped(int(value * count), dtype)), count)
    return wrapped(rounding(value), dtype)


def _floating(rules, old, updates, alpha, random):
    dtype, reducer = updates[0].dtype, rules.reducer
    number = WIDER.get(dtype.name, dtype.type) if random.random() < 0.3 else dtype.type
    tiny = float(ml_dtypes.finfo(number).tiny) if random.random() < 0.3 else 0

    def held(value):
        value = number(value)
        if dtype.kind == "c":
            return number(complex(*(part if not abs(part) < tiny else 0 for part in (value.real, value.imag))))
        return value * number(0) if abs(value) < tiny else value

    def rounded(function):
        return lambda a, b: held(function(a, b))

    def fold(function, terms):
        if random.random() < 0.5:
            return reduce(rounded(function), random.sample(terms, len(terms)))
        return _tree(rounded(function), terms, random)

    own, updates = [held(old)] if rules.include_self else [], [held(update) for update in updates]
    if reducer in (Reducer.MIN, Reducer.MAX):
        functions = (np.minimum, np.fmin, min) if reducer is Reducer.MIN else (np.maximum, np.fmax, max)
        return fold(functions[0] if rules.propagates_nan else random.choice(functions), own + updates)
    if reducer is Reducer.MUL:
        return fold(mul, own + updates)
    if reducer is Reducer.DIV:
        way = random.randrange(3)
        if way == 0:
            return reduce(rounded(truediv), random.sample(updates, len(updates)), own[0])
        return held(own[0] / fold(mul, updates)) if way == 1 else fold(mul, own + [held(1 / u) for u in updates])
    if alpha != 1:
        updates = [fold(add, updates)] if random.random() < 0.3 else updates
        updates = [held(update * number(alpha)) for update in updates]
    terms = own + [-update if reducer is Reducer.SUB else update for update in updates]
    if reducer in (Reducer.ADD, Reducer.SUB):
        return fold(add, terms + [number(0)] * random.randrange(2))
    divisor = number(len(terms)) if reducer is Reducer.MEAN else np.sqrt(number(len(terms)))
    way = random.randrange(3)
    if way == 0:
        return fold(add, [held(term / divisor) for term in terms])
    return held(fold(add, terms) / divisor if way == 1 else fold(add, terms) * held(1 / divisor))


def reachable(cell, rules, alpha, dtype, random):
    """What some correct implementation would put in the element."""
    if not cell.updates:
        return dtype.type(random.randrange(2)) if cell.old is None else cell.old
    updates = random.choice(contenders(cell, rules))
    if rules.reducer is Reducer.ASSIGN:
        return updates[0]
    return dtype.type((_integer if is_exact(dtype) else _floating)(rules, cell.old, updates, alpha, random))


def nearest(value, dtype):
    """The exact value, as the dtype holds it."""
    if is_exact(dtype):
        return wrapped(trunc(value), dtype)
    if dtype.kind == "c":
        return dtype.type(value)
    return dtype.type(float(value) if abs(value) <= sys.float_info.max else inf if value > 0 else -inf)


def surely_wrong(value, cell, rules, alpha):
    """Whether no correct implementation could put this value in an element on which updates land."""
    dtype, seen = value.dtype, value.item()
    for updates in contenders(cell, rules):
        if rules.reducer is Reducer.ASSIGN:
            if repr(seen) == repr(updates[0].item()):
                return False
        elif (due := exact(rules, cell.old, updates, alpha)) is None:
            return False
        elif not is_exact(dtype):
            error = generous_error(rules, cell.old, updates, alpha)
            if error == inf or not abs(seen - nearest(due, np.dtype(complex if dtype.kind == "c" else float))) > error:
                return False
        elif value in (wrapped(floor(due), dtype), wrapped(ceil(due), dtype)):
            return False
        elif rules.reducer in (Reducer.MEAN, Reducer.DIV):
            sizes = [abs(int(number)) for number in [cell.old] * rules.include_self + updates]
            if (sum(sizes) if rules.reducer is Reducer.MEAN else sizes[0]) >= np.iinfo(dtype).max * 0.99:
                return False
    return True
