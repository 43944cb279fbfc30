"""The oracle's derivatives against finite differences of the second oracle's formulas."""

from itertools import islice

import numpy as np
import pytest
from sample_forms import FORMS, REDUCING, case
from second_addresses import answer
from second_arithmetic import contenders, formula

from scattercheck.oracles.batch import Batch
from scattercheck.oracles.derivative import Jacobian
from scattercheck.oracles.operations import expect
from scattercheck.strategies.search import random_structures
from scattercheck.strategies.space import Space
from scattercheck.strategies.structure import build

STEP = 2.0**-20
MOST_ELEMENTS = 40


def forward(form, arguments):
    """Flat. Among competing writes the last wins, and what is left open is zero."""
    second, values = answer(form.operation, form.rules, arguments), []
    for cell in second.cells:
        old = 0 if cell.old is None else cell.old
        updates = contenders(cell, form.rules)[-1] if cell.updates else None
        values.append(old if updates is None else formula(form.rules, old, updates, arguments.get("alpha", 1)))
    return np.array(values, second.dtype)


def difference(form, arguments, directions):
    def at(step):
        return forward(
            form, arguments | {name: np.asarray(arguments[name] + step * d) for name, d in directions.items()}
        )

    return (at(STEP) - at(-STEP)) / (2 * STEP)


def noise(rng, shape, dtype):
    real, imaginary = rng.standard_normal((2, *shape))
    return np.asarray(real + 1j * imaginary if dtype.kind == "c" else real)


def assert_within(admissible, numeric, scale, arguments):
    """Returns how many elements the oracle pins down, rather than leaving them a range."""
    slack = 1e-6 * (scale + np.abs(numeric))
    assert (np.abs(numeric - admissible.centre) <= admissible.radius + slack).all(), (admissible, numeric, arguments)
    return int((admissible.radius <= slack).sum())


def compare(form, batch, rng):
    result = expect(form.operation, form.rules, batch).result
    arguments = case(batch, 0)
    if result is None or not result.value.size or not np.isfinite(result.value).all():
        return 0
    seen = forward(form, arguments)
    jacobian, scale = Jacobian.of(result, seen), 1 + np.abs(seen).max()

    directions = {name: noise(rng, arguments[name].shape, result.dtype) for name in result.spans}
    tangents = np.zeros(result.pool.size, result.dtype)
    for name, span in result.spans.items():
        tangents[span] = directions[name].ravel()
    pinned = assert_within(jacobian.push_forward(tangents), difference(form, arguments, directions), scale, arguments)

    # The gradient of the real number Re(conj(weights) . result): its slope along 1, plus i times its slope along i.
    weights = noise(rng, seen.shape, result.dtype)
    gradient = jacobian.pull_back(weights)
    for name, span in result.spans.items():
        numeric = np.zeros(arguments[name].size, result.dtype)
        for number, unit in enumerate(np.eye(numeric.size)):
            for way in (1, 1j)[: 1 + (result.dtype.kind == "c")]:
                moved = difference(form, arguments, {name: way * unit.reshape(arguments[name].shape)})
                numeric[number] += way * np.vdot(weights, moved).real
        pinned += assert_within(gradient.between(span.start, span.stop), numeric, scale, arguments)
    return pinned


@pytest.mark.parametrize("name", [name for name, form in FORMS.items() if form.operation.has_derivative])
def test_derivatives_follow_each_address_map(name):
    form, rng = FORMS[name], np.random.default_rng(0)
    space = Space(forms=(form,), smooth=True)
    drawn = (build(space, structure.unusual | {"dtype": "float64"}) for structure, _ in random_structures(space, name))
    small = (s for s in drawn if 4 < s.elements < MOST_ELEMENTS and s.constants.get("count", 0) < MOST_ELEMENTS)
    # A case with no result, or with an infinite one, has nothing to compare.
    pinned = (compare(form, structure.fill(0, 2).only(1), rng) for structure in islice(small, 40))
    assert sum(islice(filter(None, pinned), 4)) > 5


@pytest.mark.parametrize("name", REDUCING)
def test_derivatives_of_each_reducer_with_collisions_ties_zeros_and_complex_numbers(name):
    form, rng, pinned = REDUCING[name], np.random.default_rng(0), 0
    for dtype in ("float64", "complex128"):
        for palette in ("distinct", "tied", "zeros", "fractions"):
            pins = {"indices": "colliding", "indexed size.0": 3, "count.0": 4, "dtype": dtype, "values": palette}
            batch = build(Space(forms=(form,), smooth=True), pins).fill(0, 3)
            pinned += sum(compare(form, batch.only(fill), rng) for fill in range(3))
    assert pinned > 40


def jacobian_of(name, x, updates):
    form = REDUCING[name]
    batch = Batch.of(x=np.array(x, float), index=np.zeros(len(updates), np.int64), updates=np.array(updates, float))
    result = expect(form.operation, form.rules, batch).result
    return Jacobian.of(result, result.value)


@pytest.mark.parametrize(
    ("updates", "due"), [([3, 5], [15, 10, 6]), ([0, 5], [0, 10, 0]), ([0, 0], [0, 0, 0])], ids=["none", "one", "two"]
)
def test_zeros_in_a_product(updates, due):
    gradient = jacobian_of("mul", [2], updates).pull_back(np.ones(1))
    assert gradient.admits(np.array(due, float)).all()
    assert not gradient.admits(np.array(due) + 1e-9).any()


@pytest.mark.parametrize("name", ["max", "assign"])
def test_tied_values_may_share_a_gradient_in_any_way_that_adds_up(name):
    jacobian, weights = jacobian_of(name, [1], [2, 4, 4]), np.array([-6.0])
    gradient = jacobian.pull_back(weights)
    for shares in ([0, 0, -6, 0], [0, 0, -3, -3], [0, 0, -1, -5]):
        assert gradient.admits(np.array(shares, float)).all()
    assert not gradient.admits(np.array([-1, -1, 1, -7.0])).any()
    (due,), (slack,) = jacobian.conserved(weights)
    assert due == -6
    assert slack < 1e-12


def test_the_gradient_of_an_overwrite_follows_the_winner_that_was_seen():
    last = jacobian_of("assign", [1], [2, 4])
    first = Jacobian.of(last.combination, np.array([2.0]))
    assert first.pull_back(np.ones(1)).admits(np.array([0, 1, 0.0])).all()
    assert first.pull_back(np.ones(1)).admits(np.array([0, 0, 1.0])).tolist() == [True, False, False]


def test_an_excluded_old_value_gets_no_gradient_even_if_it_ties():
    gradient = jacobian_of("max without self", [3], [3]).pull_back(np.ones(1))
    assert gradient.admits(np.array([0, 1.0])).all()
    assert not gradient.admits(np.array([0.5, 0.5])).any()
