"""x[key] = updates, its augmented forms, and index_put."""

from dataclasses import replace

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.torch import subscript_read
from scattercheck.contracts.torch.spellings import page, with_methods
from scattercheck.oracles.rules import Condition, KeyPart, Operation, Reducer, Rules

OPERATION = Operation.SUBSCRIPT_WRITE
RULES = subscript_read.RULES.valid(Condition.SCALAR_UPDATES, Condition.BROADCAST_UPDATES)
# As in NumPy, a quotient cannot be stored in integers.
AUGMENTED = RULES.but(buffered=True).invalid(Condition.INTEGER_DIVISION)
OPERATORS = {"+=": Reducer.ADD, "-=": Reducer.SUB, "*=": Reducer.MUL, "/=": Reducer.DIV}
OPERATORS |= {"%=": Reducer.MOD, "//=": Reducer.FLOOR_DIV}
# index_put_ is documented as equal to a subscript write with a tuple of tensors.
PUT = RULES.but(key_parts=(KeyPart.TENSOR, KeyPart.MASK)).optional(Condition.PADDED_UPDATES)


def _write(statement: str, rules: Rules, form: str) -> Contract:
    # NumPy lets the last of several writes stay. The page of index_put_ withdraws that, so any one may stay, and
    # neither a gradient nor a compiler is bound to a winner.
    unbound = rules.undefined(Condition.DUPLICATES)
    return Contract(
        "torch.Tensor.__setitem__",
        OPERATION,
        statement,
        rules,
        form,
        writes="x",
        returns=False,
        says=subscript_read.FOLLOWS_NUMPY,
        overrides={"grad": unbound, "compiled": unbound},
    )


INDEX_PUT = [
    Contract(
        "torch.index_put",
        OPERATION,
        "torch.index_put(x, indices, updates)",
        PUT.undefined(Condition.DUPLICATES),
        source=page("torch.Tensor.index_put_"),
        says="It is the same as x[indices] = values.",
    ),
    Contract(
        "torch.index_put",
        OPERATION,
        "torch.index_put(x, indices, updates, accumulate=True)",
        PUT.but(reducer=Reducer.ADD),
        "accumulate",
        source=page("torch.Tensor.index_put_"),
        says="With accumulate, every value is added to the element that its indices name.",
    ),
]

CONTRACTS = [
    _write("x[key] = updates", RULES.valid(Condition.PADDED_UPDATES), ""),
    _write("x[key] = value", RULES, "scalar"),
    *(
        _write(f"x[key] {operator} updates", AUGMENTED.but(reducer=reducer), reducer.value)
        for operator, reducer in OPERATORS.items()
    ),
    _write("x[key] += value", AUGMENTED.but(reducer=Reducer.ADD), "add, scalar"),
    *(contract for function in INDEX_PUT for contract in with_methods(function)),
    *(
        replace(function, api="torch.index_put_", call=function.call.replace("(", "_(", 1), writes="x")
        for function in INDEX_PUT
    ),
]
