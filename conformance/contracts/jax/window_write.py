"""Dynamic updates of a slice."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.jax.window_read import FORMS, SAYS
from scattercheck.oracles.rules import Operation

CONTRACTS = [
    Contract(
        "jax.lax.dynamic_update_slice",
        Operation.WINDOW_WRITE,
        f"jax.lax.dynamic_update_slice(x, updates, {starts}{options})",
        rules,
        form,
        says=SAYS,
    )
    for form, (starts, options, rules) in FORMS.items()
]
