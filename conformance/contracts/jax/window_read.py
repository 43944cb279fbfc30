"""Dynamic slices."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.jax.indexing import BASE
from scattercheck.oracles.rules import Index, Operation

WINDOW = BASE.but(negative=Index.WRAPS, out_of_range=Index.CLAMPS)
# Each form with the starts, the options after the last argument, and the rules.
FORMS = {
    "": ("list(index)", "", WINDOW),
    "array": ("index", "", WINDOW),
    "no wrapping": ("list(index)", ", allow_negative_indices=False", WINDOW.but(negative=Index.UNDEFINED)),
}
SAYS = "A negative start counts from the end, and a window that would overrun the array is moved until it fits."

CONTRACTS = [
    Contract(
        "jax.lax.dynamic_slice",
        Operation.WINDOW_READ,
        f"jax.lax.dynamic_slice(x, {starts}, window{options})",
        rules,
        form,
        says=SAYS,
    )
    for form, (starts, options, rules) in FORMS.items()
]
