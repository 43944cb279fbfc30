"""Operations that PyTorch has no API for, built from those that it has."""

from functools import partial

from scattercheck.oracles.rules import OPERATORS, Condition, Index, KeyPart, Operation, Reducer, Vacant
from scattercheck.porting.recipe import FROM_RANK_1, UNCHECKED, VECTOR, recipe

_recipe = partial(recipe, "torch")

WRAPPING = UNCHECKED.but(negative=Index.WRAPS).valid(Condition.SCALAR_UPDATES)
REDUCTIONS = {Reducer.ADD: "sum", Reducer.MUL: "prod", Reducer.MIN: "amin", Reducer.MAX: "amax", Reducer.MEAN: "mean"}


def _scatter(subscript: str, reducer: Reducer) -> str:
    """Combine the updates with x[subscript], where `subscript` is a tuple of index tensors."""
    if reducer is Reducer.ASSIGN:
        return f"x.index_put({subscript}, updates)"
    if reducer in (Reducer.ADD, Reducer.SUB):
        return f"x.index_put({subscript}, {'-' * (reducer is Reducer.SUB)}updates, accumulate=True)"
    cells = f"cells = torch.arange(x.numel(), device=x.device).view(x.shape)[{subscript}]\n"
    cells += "cells, used = cells.flatten(), updates.expand_as(cells).flatten()\n"
    if reducer is Reducer.DIV:
        return (
            f'{cells}divisors = x.flatten().scatter_reduce(0, cells, used, "prod", include_self=False)\n'
            "x.put(cells, x.take(cells) / divisors[cells])"
        )
    return f'{cells}x.flatten().scatter_reduce(0, cells, used, "{REDUCTIONS[reducer]}").view(x.shape)'


SEGMENTS = UNCHECKED.but(include_self=False, index_rank=VECTOR, index_dtypes=("int64",), vacant=Vacant.ZERO)
SEGMENT = """\
ids = index.view(-1, *[1] * (x.ndim - 1)).expand_as(x)
x.new_{}((count, *x.shape[1:])).scatter_reduce(0, ids, x, "{}", include_self=False)"""
SQRT_N = """\
sizes = torch.bincount(index, minlength=count).clamp(min=1).view(-1, *[1] * (x.ndim - 1))
(x.new_zeros((count, *x.shape[1:])).index_add(0, index, x) / sizes.double().sqrt()).to(x.dtype)"""
STITCH = """\
at, tail = torch.cat([each.flatten() for each in indices]), pieces[0].shape[indices[0].ndim :]
slices = torch.cat([piece.reshape(each.numel(), *tail) for each, piece in zip(indices, pieces)])
slices.new_zeros((int(at.max()) + 1 if len(at) else 0, *tail)).index_put((at,), slices)"""
POWER = """\
result = x.clone()
result[key] = x[key] ** updates
result"""
# Without integers, beside which PyTorch places the axes of an index otherwise than NumPy does.
AUGMENTED = (
    WRAPPING.but(buffered=True, key_parts=(KeyPart.SLICE, KeyPart.TENSOR, KeyPart.MASK), index_rank=FROM_RANK_1)
    .valid(Condition.BROADCAST_INDEX)
    .not_stated(Condition.NEGATIVE_STEP, Condition.NEGATIVE_POWER)
)

CONTRACTS = [
    *(
        _recipe(Operation.SCATTER_ND, _scatter("index.unbind(-1)", reducer), WRAPPING, reducer)
        for reducer in Reducer
        if reducer not in (Reducer.MEAN, Reducer.SQRT_N, *OPERATORS)
    ),
    *(
        _recipe(Operation.SCATTER_SLICES, _scatter("(index,)", reducer), WRAPPING, reducer)
        for reducer in (Reducer.SUB, Reducer.MUL, Reducer.DIV)
    ),
    # A single index would give a view.
    _recipe(Operation.GATHER_ND, "x[index.unbind(-1)].clone()", WRAPPING),
    _recipe(
        Operation.BOOLEAN_MASK, "x[(slice(None),) * (axis % x.ndim) + (mask,)]", UNCHECKED.but(index_rank=FROM_RANK_1)
    ),
    *(
        _recipe(Operation.SEGMENT, SEGMENT.format("ones", name), SEGMENTS.but(vacant=Vacant.ONE), reducer)
        if reducer is Reducer.MUL
        else _recipe(Operation.SEGMENT, SEGMENT.format("zeros", name), SEGMENTS, reducer)
        for reducer, name in REDUCTIONS.items()
    ),
    _recipe(Operation.SEGMENT, SQRT_N, SEGMENTS, Reducer.SQRT_N),
    # Autograd refuses `x[key] **= updates`, which overwrites the base that it has saved.
    _recipe(Operation.SUBSCRIPT_WRITE, POWER, AUGMENTED, Reducer.POW),
    _recipe(Operation.PARTITION, "[x[index == number] for number in range(count)][part]"),
    _recipe(Operation.STITCH, STITCH, UNCHECKED.but(vacant=Vacant.ZERO)),
]
