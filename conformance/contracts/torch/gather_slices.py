"""Gather of whole slices."""

from dataclasses import replace

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.torch.spellings import into_out, with_method
from scattercheck.oracles.dtype_names import FLOATS
from scattercheck.oracles.rules import Condition, Index, Operation, Rules

OPERATION = Operation.GATHER_SLICES
VECTOR_INDEX = Rules(index_rank=range(1, 2))
FLAT = Rules(flat=True, index_dtypes=("int64",))
# select is documented as equal to subscripting with an integer.
ONE_SLICE = Rules(negative=Index.WRAPS)
NO_GRADIENT = "The padding row gets no gradient."
BY_FREQUENCY = "The gradient of a row is divided by how often the whole index names it."

INDEX_SELECT = Contract(
    "torch.index_select",
    OPERATION,
    "torch.index_select(x, axis, index)",
    VECTOR_INDEX,
    says="The result holds one slice of the input for each entry of a vector of indices.",
)
TAKE = Contract("torch.take", OPERATION, "torch.take(x, index)", FLAT)
EMBEDDING = Contract(
    "torch.nn.functional.embedding",
    OPERATION,
    "torch.nn.functional.embedding(index, x)",
    Rules(rank=range(2, 3), index_dtypes=("int64",)),
    dtypes=FLOATS,
    says="The weight is a matrix, and the result holds one of its rows for each index.",
)

CONTRACTS = [
    *with_method(INDEX_SELECT),
    into_out(INDEX_SELECT),
    *with_method(TAKE),
    into_out(TAKE),
    *with_method(Contract("torch.select", OPERATION, "torch.select(x, axis, position)", ONE_SLICE.but(view=True))),
    Contract("torch.select_copy", OPERATION, "torch.select_copy(x, axis, position)", ONE_SLICE),
    EMBEDDING,
    replace(EMBEDDING, call="torch.nn.functional.embedding(index, x, sparse=True)", form="sparse"),
    replace(
        EMBEDDING,
        # It rescales the rows of the table itself.
        call=f"{EMBEDDING.api}(index, x.clone(), max_norm=max_norm)",
        form="max_norm",
        says="A row with a larger norm than max_norm is rescaled to that norm.",
        # That write has no documented derivative, and cannot be mapped over the index alone.
        overrides=dict.fromkeys(("grad", "compiled-grad", "vmap"), EMBEDDING.rules.undefined(Condition.NORM_LIMIT)),
    ),
    *(
        replace(
            EMBEDDING,
            call=f"{EMBEDDING.api}(index, x, {options})",
            rules=EMBEDDING.rules.but(by_frequency="freq" in options),
            form=form,
            says=f"{EMBEDDING.says} {says}",
        )
        for form, options, says in (
            ("padding", "padding_idx=padding", NO_GRADIENT),
            ("sparse, padding", "padding_idx=padding, sparse=True", NO_GRADIENT),
            ("by frequency", "scale_grad_by_freq=True", BY_FREQUENCY),
        )
    ),
]
