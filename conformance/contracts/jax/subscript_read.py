"""Reads through `x[...]` and `.at[].get`."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.jax.indexing import SUBSCRIPT, outside, under_transformations
from scattercheck.oracles.rules import Condition, Index, KeyPart, Operation, Vacant

CLIPPED = SUBSCRIPT.but(out_of_range=Index.CLAMPS)
FILLED = SUBSCRIPT.but(out_of_range=Index.DROPS, vacant=Vacant.NAN)
SORTED = CLIPPED.but(key_parts=(KeyPart.TENSOR,)).undefined(Condition.UNSORTED_INDICES)
GET = "jax.Array.at.get"

CONTRACTS = [
    Contract(
        api,
        Operation.SUBSCRIPT_READ,
        call,
        rules,
        form=form,
        says="An index out of range is clamped, unless the mode is fill.",
        since="0.7.0" if "wrap_negative_indices" in call else "",
        overrides=under_transformations(rules, promised="mode=" not in call),
    )
    for api, form, call, rules in (
        ("jax.Array.__getitem__", "", "x[key]", CLIPPED),
        (GET, "", "x.at[key].get()", CLIPPED),
        (GET, "clip", 'x.at[key].get(mode="clip")', CLIPPED),
        (GET, "fill", 'x.at[key].get(mode="fill")', FILLED),
        (GET, "fill value", 'x.at[key].get(mode="fill", fill_value=fill)', FILLED),
        (GET, "no wrapping", 'x.at[key].get(mode="fill", wrap_negative_indices=False)', outside(FILLED, Index.DROPS)),
        (GET, "sorted", "x.at[key].get(indices_are_sorted=True)", SORTED),
    )
]
