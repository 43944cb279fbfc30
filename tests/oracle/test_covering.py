"""Covering arrays, small spaces and the search with feedback. Coverage is counted here anew, from the rows alone."""

from functools import cache
from itertools import combinations, product
from random import Random

import numpy as np
import pytest
from sample_forms import FORMS

from scattercheck.strategies import small
from scattercheck.strategies.covering import Cover
from scattercheck.strategies.draw import at_random
from scattercheck.strategies.factors import SMALL_SIZES, blunt_choices, is_exclusive, items_of, selects_kernel
from scattercheck.strategies.feedback import Reach, Seen
from scattercheck.strategies.layouts import LAYOUTS
from scattercheck.strategies.search import Guide
from scattercheck.strategies.space import Space
from scattercheck.strategies.structure import build

ELEMENTS, MASKED = "scatter_elements, corner", "masked_scatter, two ways"
PASSED = Seen(Reach.KERNEL, judged=True)


def space(name):
    return Space(forms=(FORMS[name],), layouts=LAYOUTS)


def covered(name, answer=lambda structure: PASSED, *, fine=False, key=""):
    """The rows that reached a kernel and were judged, and the shares that the cover claims."""
    rows = []

    def run(structure):
        if (seen := answer(structure)) == PASSED:
            rows.append(structure)
        return seen

    cover = Cover(space(name), key, run=run, ask=run, fine=fine)
    list(cover.pairs())
    list(cover.triples() if fine else ())
    return rows, *cover.shares()


def items(structure, fine):
    choices = ((label, value) for label, value in structure.choices.items() if len(structure.options[label]) > 1)
    blunt = blunt_choices(structure)
    return {item for label, value in choices if label not in blunt for item in items_of(label, value, fine)}


def combined(structures, size, fine, keep=lambda item: True):
    """Beside an exclusive item, only what goes with that item counts."""
    found = set()
    for structure in structures:
        own = sorted(filter(keep, items(structure, fine)), key=repr)
        exclusive = set(filter(is_exclusive, items(structure, fine)))
        found |= {c for c in combinations(own, size) if exclusive <= set(c) and len({i[0] for i in c}) == size}
    return {c for c in found if sum(map(is_exclusive, c)) < 2 and not (size == 3 and any(map(is_exclusive, c)))}


@cache
def at_large(name):
    """Drawn by a plain generator, which knows nothing of what the cover takes to be possible."""
    source = at_random(Random(name))
    return [build(space(name), {}, source) for _ in range(1500)]


def is_small(item):
    return not item[0].startswith(("large", "size class", *SMALL_SIZES))


@pytest.mark.parametrize("name", [ELEMENTS, MASKED, "gather_nd, batched", "segment, sparse"])
def test_every_pair_that_random_draws_show_is_in_a_row(name):
    rows, pairs, _ = covered(name)
    assert not combined(at_large(name), 2, False, is_small) - combined(rows, 2, False, is_small)
    assert pairs.met >= 0.999 * pairs.total > 2000
    assert len(rows) < 500


def test_so_is_every_triple_that_selects_a_kernel():
    def keep(item):
        return selects_kernel(item) and is_small(item)

    rows, _, triples = covered("gather_slices, batched", fine=True)
    assert not combined(at_large("gather_slices, batched"), 3, True, keep) - combined(rows, 3, True, keep)
    assert triples.met >= 0.999 * triples.total > 5000
    extents = {
        (row.dtype, label)
        for row in rows
        for label, size in row.choices.items()
        if label.startswith("large") and size > 2**15
    }
    assert len(extents) == 15 * 4


def test_input_and_mask_both_broadcast_in_some_row():
    shapes = [(row.slots["x"].shape, row.slots["mask"].shape) for row in covered(MASKED)[0] if "flaw" not in row.topics]
    assert any(np.broadcast_shapes(x, mask) not in (x, mask) for x, mask in shapes)


def test_a_refused_item_hides_no_pair_of_the_others():
    def answer(structure):
        is_refused = structure.dtype.startswith("uint") or structure.chosen("layout.x") == "strided"
        return Seen(Reach.REFUSED) if is_refused else PASSED

    rows, pairs, _ = covered(ELEMENTS, answer)
    taken = [structure for structure in at_large(ELEMENTS) if answer(structure) == PASSED]
    assert not combined(taken, 2, False, is_small) - combined(rows, 2, False, is_small)
    assert 0.995 * pairs.total <= pairs.met < covered(ELEMENTS)[1].met


def test_an_item_that_only_plain_calls_may_have_costs_only_its_own_pairs():
    def has_it(structure):
        return structure.chosen("layout.x") == "strided"

    def answer(structure):
        return Seen(Reach.REFUSED) if has_it(structure) and len(structure.topics) > 1 else PASSED

    rows, _, _ = covered(ELEMENTS, answer)
    others = [structure for structure in at_large(ELEMENTS) if not has_it(structure)]
    assert not combined(others, 2, False, is_small) - combined(rows, 2, False, is_small)


def test_rows_that_are_not_judged_lower_the_share():
    _, pairs, _ = covered(ELEMENTS, lambda structure: Seen(Reach.KERNEL) if structure.dtype == "int8" else PASSED)
    assert 0.8 * pairs.total < pairs.met < pairs.total - 80


def test_the_rows_do_not_depend_on_which_calls_a_known_fault_keeps_from_being_judged():
    def rows(is_known):
        made = []

        def answer(structure):
            made.append(structure.choices)
            if structure.chosen("layout.x") == "strided" and structure.dtype.startswith(("int", "uint")):
                return Seen(Reach.REFUSED) if len(structure.topics) > 2 else PASSED
            return Seen(Reach.KERNEL, judged=not (is_known and structure.dtype.startswith("float")))

        covered(MASKED, answer)
        return made

    assert rows(is_known=True) == rows(is_known=False)


def test_the_cover_ends_if_nothing_helps():
    """Each item works alone, and most rows fail."""
    rows, pairs, _ = covered(MASKED, lambda s: Seen(Reach.REFUSED) if len(s.topics) > 2 else PASSED)
    assert pairs.met < pairs.total / 2
    assert len(rows) < 500


def test_one_key_gives_one_array():
    first, other, again = ([row.choices for row in covered(MASKED, key=key)[0]] for key in "aba")
    assert first == again != other


def shapes_in(name, which):
    members = small.members(space(name), FORMS[name], small.SPACES[which])
    return [build(space(name), pins) for pins in members]


def test_small_shapes_are_there_with_every_axis():
    found = {(s.slots["x"].shape, s.constants["axis"]) for s in shapes_in("gather_elements, corner", "shapes")}
    wanted = {(x, axis) for rank in (1, 2, 3) for x in product((1, 2), repeat=rank) for axis in range(rank)}
    assert found >= wanted | {((2, 0, 1), 0), ((0, 2), 0)}


def test_every_broadcast_pattern_is_there():
    def narrowings(shape):
        return {part for gone in range(len(shape) + 1) for part in product(*((1, n) for n in shape[gone:]))}

    found = {(s.slots["x"].shape, s.slots["mask"].shape) for s in shapes_in(MASKED, "broadcasts")}
    assert found >= set(product(narrowings((2, 3, 2)), repeat=2))


def test_every_subscript_of_three_parts_is_there():
    found = {
        tuple(s.chosen(f"key.{part}") for part in range(3)) for s in shapes_in("subscript_read, numpy", "subscripts")
    }
    assert found >= set(product(("slice", "integer", "tensor", "list"), repeat=3))


class Done(Exception):
    pass


def steps_to_the_end(corpus, most, *, tell):
    """Five choices in a row, each of which changes the outcome if those before it are right."""
    path = {"dtype": "int16", "layout.x": "strided", "indices": "sorted", "layout.index": "offset", "values": "tied"}
    tried = []

    def attempt(structure):
        depth = next((n for n, label in enumerate(path) if structure.chosen(label) != path[label]), len(path))
        tried.append(depth)
        if depth == len(path) or len(tried) == most:
            raise Done
        return Seen(Reach.REFUSED, True, str(depth) if tell else "")

    guide = Guide(space(ELEMENTS), "path", attempt)
    with pytest.raises(Done):
        guide.search(corpus)
    return tried, guide.corpus


def test_outcomes_steer_the_search_and_its_corpus_gives_the_next_a_start():
    steered, corpus = steps_to_the_end([], 1200, tell=True)
    blind, _ = steps_to_the_end([], len(steered), tell=False)
    assert sum(steered) > 2 * sum(blind)
    again, _ = steps_to_the_end(corpus, len(corpus), tell=True)
    assert max(again) >= min(max(steered), 4)
