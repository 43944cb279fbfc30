"""x[key]."""

from scattercheck.contracts.contract import Contract
from scattercheck.oracles.dtype_names import SIGNED
from scattercheck.oracles.rules import Condition, Index, KeyPart, Operation, Rules

OPERATION = Operation.SUBSCRIPT_READ

GUIDE = "https://mindspore.cn/docs/en/r2.5.0/model_train/model_building/tensor_and_parameter.html"


def without(rules: Rules, left_out: KeyPart) -> Rules:
    return rules.but(key_parts=tuple(part for part in rules.key_parts if part is not left_out))


# Of the booleans, the guide allows only True.
SUBSCRIPT = without(Rules(negative=Index.WRAPS, index_dtypes=SIGNED), KeyPart.FALSE).valid(Condition.BROADCAST_INDEX)


def in_a_graph(rules: Rules) -> dict[str, Rules]:
    """The guide rules out negative entries in an index tensor, so a graph may refuse them.

    Eager calls wrap them as NumPy does, and their gradients must follow.
    """
    return dict.fromkeys(("graph", "vmap", "jvp"), rules.but(negative=Index.UNDEFINED))


CONTRACTS = [
    Contract("mindspore.Tensor.__getitem__", OPERATION, "x[key]", rules, form, source=GUIDE, overrides=overrides)
    for form, rules, overrides in [
        ("any key", SUBSCRIPT, in_a_graph(SUBSCRIPT)),
        # Integers and lists may be negative in every mode.
        ("no index tensor", without(SUBSCRIPT, KeyPart.TENSOR), {}),
    ]
]
