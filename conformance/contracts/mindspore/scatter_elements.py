"""Element-wise scatter along an axis."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.mindspore.common import EITHER_INDEX, FROM_RANK_1, outside
from scattercheck.oracles.rules import Condition, Index, Operation, Reducer, Rules

OPERATION = Operation.SCATTER_ELEMENTS

ELEMENTS = (
    EITHER_INDEX.but(rank=FROM_RANK_1, index_rank=FROM_RANK_1, updates_rank=FROM_RANK_1)
    .optional(Condition.SMALLER_INDEX, Condition.LARGER_UPDATES)
    .invalid(Condition.MIXED_DTYPES, Condition.OTHER_RANK)
)
SKIPPING = ELEMENTS.but(negative=Index.UNDEFINED, out_of_range=Index.DROPS)
SCATTER = outside(ELEMENTS, Index.UNDEFINED).valid(Condition.NEGATIVE_AXIS)
# Limiting the backward pass to equal shapes implies that the forward pass takes others.
SCATTER_LARGER = SCATTER.valid(Condition.LARGER_UPDATES)
IN_PLACE = SCATTER_LARGER.valid(Condition.SMALLER_INDEX, Condition.EMPTY)
ADD = ELEMENTS.but(reducer=Reducer.ADD).valid(
    Condition.NEGATIVE_AXIS, Condition.SMALLER_INDEX, Condition.LARGER_UPDATES
)
SAYS = "Only the backward pass needs the source to have the shape of the index."


def equal_shapes_backward(rules: Rules) -> dict[str, Rules]:
    return {"grad": rules.undefined(Condition.LARGER_UPDATES)}


CONTRACTS = [
    *(
        Contract(api, OPERATION, call.format(source), rules, form, says=SAYS, overrides=equal_shapes_backward(rules))
        for api, call, rules in [
            ("mindspore.ops.scatter", "mindspore.ops.scatter(x, axis, index, {})", SCATTER),
            ("mindspore.mint.scatter", "mindspore.mint.scatter(x, axis, index, {})", SCATTER_LARGER),
            ("mindspore.Tensor.scatter", "x.scatter(axis, index, {})", SCATTER_LARGER),
        ]
        for form, source in [("tensor", "updates"), ("scalar", "value")]
    ),
    *(
        Contract(
            "mindspore.ops.tensor_scatter_elements",
            OPERATION,
            f'mindspore.ops.tensor_scatter_elements(x, index, updates, axis, "{reduction}")',
            rules,
            reduction,
            says="An update whose index is too large is skipped, and no error is raised.",
            overrides=equal_shapes_backward(rules),
        )
        for reduction, rules in [("none", SKIPPING), ("add", SKIPPING.but(reducer=Reducer.ADD))]
    ),
    *(
        Contract(
            "mindspore.Tensor.scatter_",
            OPERATION,
            f"x.scatter_(axis, index, {source})",
            IN_PLACE,
            form,
            writes="x",
            overrides=equal_shapes_backward(IN_PLACE),
        )
        for form, source in [("tensor", "updates"), ("scalar", "value")]
    ),
    *(
        Contract(
            "mindspore.Tensor.scatter_",
            OPERATION,
            f'x.scatter_(axis, index, {source}, reduce="{reduce}")',
            IN_PLACE.but(reducer=reducer).undefined(Condition.DUPLICATES),
            f"{form} {reduce}",
            writes="x",
        )
        for form, source in [("tensor", "updates"), ("scalar", "value")]
        for reduce, reducer in [("add", Reducer.ADD), ("multiply", Reducer.MUL)]
    ),
    Contract("mindspore.mint.scatter_add", OPERATION, "mindspore.mint.scatter_add(x, axis, index, updates)", ADD),
    Contract("mindspore.Tensor.scatter_add", OPERATION, "x.scatter_add(axis, index, updates)", ADD, "elements"),
    Contract("mindspore.Tensor.scatter_add_", OPERATION, "x.scatter_add_(axis, index, updates)", ADD, writes="x"),
]
