"""The coordinates of the elements that are not zero."""

from scattercheck.contracts.contract import Contract
from scattercheck.oracles.rules import ANY_RANK, Condition, Operation, Rules, Vacant

# The dtype of the result depends on whether x64 is on, so each call casts it.
MATRIX = (
    Rules(index_dtypes=("int32",), vacant=Vacant.ZERO).valid(Condition.SCALAR_INPUT).not_stated(Condition.BAD_SHAPE)
)
CALLS = {
    "jax.numpy.nonzero": ("jax.numpy.stack(jax.numpy.nonzero(x{}), 1)", MATRIX.but(rank=ANY_RANK[1:])),
    "jax.numpy.argwhere": ("jax.numpy.argwhere(x{})", MATRIX),
    "jax.numpy.flatnonzero": ("jax.numpy.flatnonzero(x{})", MATRIX.but(flat=True)),
}
FORMS = {"": "", "size": ", size=count", "fill value": ", size=count, fill_value=padding"}

CONTRACTS = [
    Contract(
        api,
        Operation.NONZERO,
        f'{call.format(options)}.astype("int32")',
        rules,
        form,
        says="It gives the coordinates of the elements that are not zero, cut or padded to the size if there is one.",
    )
    for api, (call, rules) in CALLS.items()
    for form, options in FORMS.items()
]
