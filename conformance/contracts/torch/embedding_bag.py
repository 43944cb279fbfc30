"""Embedding bags."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.torch.gather_slices import BY_FREQUENCY
from scattercheck.oracles.rules import Condition, Operation, Reducer, Rules, Vacant

API = "torch.nn.functional.embedding_bag"
# No error is promised for offsets that leave indices out of every bag. The page of the module allows int32.
BAGS = Rules(include_self=False, vacant=Vacant.ZERO).not_stated(Condition.BAD_LENGTHS)
MODES = {"sum": Reducer.ADD, "mean": Reducer.MEAN, "max": Reducer.MAX}
# Each form with its arguments after the table, the modes that have it, and what the page says about it.
FORMS = {
    "offsets": ("starts", MODES, "Each offset starts a bag."),
    "matrix": ("None", MODES, "Each row of the index is a bag."),
    "last offset": ("offsets, include_last_offset=True", MODES, "The last offset ends the last bag."),
    "padding": ("starts, padding_idx=padding", MODES, "The padding row is left out."),
    "weights": ("starts, per_sample_weights=x_weights", ("sum",), "Each row is multiplied by its weight."),
    "matrix, weights": ("None, per_sample_weights=x_weights", ("sum",), "Each row of the index is a weighted bag."),
    "weights, padding": (
        "starts, per_sample_weights=x_weights, padding_idx=padding",
        ("sum",),
        "Each row is multiplied by its weight, and the padding row is left out.",
    ),
    "sparse": ("starts, sparse=True", ("sum", "mean"), "The gradient is a sparse tensor."),
    "by frequency": ("starts, scale_grad_by_freq=True", ("sum", "mean"), BY_FREQUENCY),
}

CONTRACTS = [
    Contract(
        API,
        Operation.EMBEDDING_BAG,
        f'{API}(index, x, {arguments}, mode="{mode}")',
        BAGS.but(reducer=MODES[mode], by_frequency="freq" in arguments),
        f"{mode}, {form}",
        says=f"The result combines the rows that each bag of indices names, and is zero for an empty bag. {says}",
    )
    for form, (arguments, modes, says) in FORMS.items()
    for mode in modes
]
