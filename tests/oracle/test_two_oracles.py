"""The oracle against a second one: it admits all that a correct implementation can give, and little else."""

import sys
from collections import Counter
from contextlib import suppress
from itertools import islice, product
from random import Random

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from sample_forms import FORMS, REDUCING, case
from second_addresses import answer
from second_arithmetic import contenders, exact, is_exact, nearest, reachable, surely_wrong, wrapped

from scattercheck.oracles import dtype_names, dtypes
from scattercheck.oracles.arguments import Oversized, Uneven
from scattercheck.oracles.batch import Batch
from scattercheck.oracles.operations import expect
from scattercheck.oracles.rules import Condition, Operation, Reducer, Stance
from scattercheck.strategies.covering import covering_array
from scattercheck.strategies.search import random_structures, structures
from scattercheck.strategies.space import Space
from scattercheck.strategies.structure import build
from scattercheck.strategies.values import palettes, specials

# Plain loops are slow. Long reductions have a test of their own.
MOST_ELEMENTS = 150


def spoilt(cell, neighbour, rules, alpha, dtype, random):
    """What the element would hold after each of the ways in which a kernel goes wrong."""
    updates = cell.updates
    changed = {"dropped": updates[1:], "doubled": updates + updates[:1], "misplaced": updates + neighbour.updates[:1]}
    for name, terms in changed.items():
        if cell.old is not None or terms:
            terms = terms[-1:] if rules.buffered or rules.reducer is Reducer.ASSIGN else terms
            yield name, reachable(type(cell)(cell.old, terms), rules, alpha, dtype, random)
    if cell.old is not None or updates:
        value = reachable(cell, rules, alpha, dtype, random)
        if is_exact(dtype):
            yield "off by one", wrapped(int(value) + random.choice((1, -1)), dtype)
        elif value == 0:
            yield "zero sign", -value


def is_wrong(value, cell, rules, alpha):
    if cell.updates:
        return surely_wrong(value, cell, rules, alpha)
    return cell.old is not None and repr(value.item()) != repr(cell.old.item())


def compare_values(admissible, second, rules, arguments, tally, evaluations):
    cells, dtype, alpha, random = second.cells, second.dtype, arguments.get("alpha", 1), Random(0)

    def check(values, wanted, what):
        """`values` has some of the elements, by number."""
        flat = np.zeros(len(cells), dtype)
        flat[list(values)] = list(values.values())
        admitted = admissible.admits(flat)
        for number, value in values.items():
            assert admitted[number] == wanted, f"{what}: {value!r} from {cells[number]}, {rules.reducer}, {arguments}"
        tally[what] += len(values)

    for _ in range(evaluations if any(cell.updates for cell in cells) else 1):
        check({n: reachable(cell, rules, alpha, dtype, random) for n, cell in enumerate(cells)}, True, "reachable")
    if rules.reducer is not Reducer.ASSIGN:
        due = {n: exact(rules, c.old, contenders(c, rules)[0], alpha) for n, c in enumerate(cells) if c.updates}
        check({n: nearest(value, dtype) for n, value in due.items() if value is not None}, True, "exact")
    wrong = {}
    for number, cell in islice(enumerate(cells), 12):
        for name, value in spoilt(cell, cells[number - 1], rules, alpha, dtype, random):
            if is_wrong(value, cell, rules, alpha):
                wrong.setdefault(name, {})[number] = value
    for name, values in wrong.items():
        check(values, False, name)


def has_false_mask(arguments):
    masks = [value for name, value in arguments.items() if name.startswith("mask")]
    return any(not mask.any() for mask in masks) or any(part is False for part in arguments.get("key", ()))


def compare(form, batch, tally, evaluations=1):
    try:
        first = expect(form.operation, form.rules, batch)
    except Uneven:
        for fill in range(batch.fills):
            compare(form, batch.only(fill), tally, evaluations)
        return
    # The last fill lies furthest into the batch, where a wrong offset shows.
    fill = batch.fills - 1
    arguments = case(batch, fill)
    with np.errstate(all="ignore"):
        second = answer(form.operation, form.rules, arguments)
        if second.broken:
            assert first.result is None, arguments
            # Where shapes do not fit, whether an index is in range has no answer.
            # The second oracle leaves out the exception for a call that addresses nothing.
            excused = first.stance is Stance.UNDEFINED and (second.selects_nothing or has_false_mask(arguments))
            assert excused or first.stance in second.broken or first.condition is Condition.BAD_INDEX, (
                first,
                arguments,
            )
            tally["refused"] += 1
            return
        assert first.result is not None, (first, arguments)
        # One fill that divides by zero makes the whole batch optional.
        if first.condition is not Condition.DIVISION_BY_ZERO:
            assert (first.stance is Stance.OPTIONAL) == second.optional, (first, arguments)
        assert (first.result.shape, first.result.dtype) == (second.shape, second.dtype), arguments
        size = len(second.cells)
        admissible = first.result.admissible.between(fill * size, (fill + 1) * size)
        assert admissible.admits(first.result.value[fill * size :]).all(), f"its own value, {arguments}"
        compare_values(admissible, second, form.rules, arguments, tally, evaluations)


def compare_structure(structure, seed, tally):
    if structure.elements + structure.constants.get("count", 0) <= MOST_ELEMENTS and not any(
        label.startswith("large ") and value > 17 for label, value in structure.unusual.items()
    ):
        with suppress(Oversized):
            compare(structure.form, structure.fill(seed, 2), tally)


def test_the_forms_cover_every_operation():
    assert {form.operation for form in FORMS.values()} == set(Operation)


@pytest.mark.parametrize("name", FORMS)
def test_the_oracles_agree_on_covering_arrays_and_drawn_ones(name):
    space, tally = Space(forms=(FORMS[name],)), Counter()

    @settings(max_examples=15, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
    @given(structures(space))
    def drawn(structure):
        compare_structure(structure, 0, tally)

    drawn()
    for structure in covering_array(space):
        compare_structure(structure, 1, tally)
    for structure, seed in islice(random_structures(space, name), 60):
        compare_structure(structure, seed, tally)
    assert tally["reachable"] > 200
    assert tally["refused"] > 0
    assert tally["off by one"] + tally["dropped"] > 20


@pytest.mark.parametrize("name", REDUCING)
def test_the_oracles_agree_on_collisions_of_every_dtype_and_palette(name):
    form, tally = REDUCING[name], Counter()
    pins = {"indices": "colliding", "rank": 2, "size.0": 2, "indexed size.0": 3, "count.0": 5}
    for seed, dtype in enumerate(dtype_names.ALL):
        for palette in palettes(dtypes.BY_NAME[dtype], smooth=False):
            structure = build(Space(forms=(form,)), pins | {"dtype": dtype, "values": palette})
            compare(form, structure.fill(seed, 2), tally, evaluations=6)
    assert min(tally["dropped"], tally["misplaced"]) > 20, tally


@pytest.mark.parametrize("name", [name for name, form in REDUCING.items() if form.rules.reducer is not Reducer.ASSIGN])
def test_the_oracles_agree_where_special_values_of_different_palettes_meet(name):
    form, tally, rng = REDUCING[name], Counter(), np.random.default_rng(0)
    for dtype in map(dtypes.BY_NAME.get, (*dtype_names.FLOATS, "complex64", "int8", "int64", "uint64")):
        pool = np.concatenate([specials(palette, dtype) for palette in palettes(dtype, smooth=False)])
        x, updates = rng.choice(pool, 30), rng.choice(pool, 60)
        if dtype.kind == "c":
            x.imag, updates.imag = rng.permutation(x.real), rng.permutation(updates.real)
        arguments = {"x": x, "index": rng.integers(0, 30, 60), "updates": updates}
        compare(form, Batch.of(**arguments, **dict.fromkeys(form.takes & {"alpha"}, 3)), tally, evaluations=8)
    assert tally["reachable"] >= 4 * 30 * 8


HUGE, TINY = sys.float_info.max, sys.float_info.min


@pytest.mark.parametrize(
    ("name", "terms"),
    [
        ("mul", [1 + 2**-52, HUGE, 0.0]),
        ("mul", [0.1, 2 + 1j, complex(HUGE, HUGE)]),
        ("mul", [1, 0.1 + 1j, complex(TINY, TINY), 1 + 1j]),
        ("div", [-1, 1 + 2j, complex(-HUGE, HUGE), complex(HUGE, HUGE)]),
        ("div", [1 + 1j, -np.inf, -np.inf]),
        ("scaled add", [-np.inf, HUGE, -np.inf]),
    ],
)
def test_the_oracles_agree_at_the_edge_of_double_precision(name, terms):
    form, terms = REDUCING[name], np.array(terms)
    arguments = {"x": terms[:1], "index": np.zeros(len(terms) - 1, np.int64), "updates": terms[1:]}
    compare(form, Batch.of(**arguments, **dict.fromkeys(form.takes & {"alpha"}, 3)), Counter(), evaluations=60)


@pytest.mark.parametrize("name", ["add", "mean without self", "sqrt_n without self", "mul", "div"])
def test_the_oracles_agree_on_long_reductions(name):
    form, tally, rng = REDUCING[name], Counter(), np.random.default_rng(0)
    for dtype, count in product(("float16", "bfloat16", "float32", "complex64"), (40, 600)):
        # Factors near 1 keep a long product in range.
        values = 1 + rng.standard_normal(count + 1) / 32
        values = (values * np.exp(1j * values) if dtype == "complex64" else values).astype(dtypes.BY_NAME[dtype])
        compare(form, Batch.of(x=values[:1], index=np.zeros(count, np.int64), updates=values[1:]), tally, 4)
    assert tally["reachable"] == 32


@pytest.mark.parametrize("dtype", dtype_names.FLOATS)
@pytest.mark.parametrize(("name", "due"), [("add", 23), ("sub", -13), ("mul", 5 * 3 * 2 * 1 * 12)])
def test_a_result_that_no_order_rounds_has_no_tolerance(name, due, dtype):
    dtype, form = dtypes.BY_NAME[dtype], REDUCING[name]
    batch = Batch.of(x=np.array([5], dtype), index=np.zeros(4, np.int64), updates=np.array([3, 2, 1, 12], dtype))
    admissible, due = expect(form.operation, form.rules, batch).result.admissible, np.array([due], dtype)
    assert admissible.admits(due).all()
    assert not any(admissible.admits(np.nextafter(due, due * dtype.type(way))).any() for way in (0, 2))


@pytest.mark.parametrize("dtype", dtype_names.FLOATS + dtype_names.COMPLEX)
@pytest.mark.parametrize("name", ["assign", "add", "mul", "mean"])
def test_an_untouched_zero_keeps_its_sign(name, dtype):
    x, form = np.array([-0.0, 0.0, 1]).astype(dtypes.BY_NAME[dtype]), REDUCING[name]
    result = expect(form.operation, form.rules, Batch.of(x=x, index=np.array([2]), updates=x[2:])).result
    assert result.admissible.admits(result.value[[1, 0, 2]]).tolist() == [False, False, True]
