"""x[key] = updates, its augmented forms, and index_put."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.mindspore.common import EITHER_INDEX, FROM_RANK_1, VECTOR
from scattercheck.contracts.mindspore.subscript_read import GUIDE, SUBSCRIPT, in_a_graph, without
from scattercheck.oracles.rules import Condition, KeyPart, Operation, Reducer

OPERATION = Operation.SUBSCRIPT_WRITE

# The guide rules out None in a tuple that is assigned to.
WRITE = without(SUBSCRIPT, KeyPart.NEW_AXIS).valid(Condition.SCALAR_UPDATES, Condition.BROADCAST_UPDATES)
ASSIGN = WRITE.optional(Condition.PADDED_UPDATES)
# The guide's note on augmented assignment says that an index with True, False or None is not supported.
# True division of integers gives floats, which are then cast back.
AUGMENTED = without(WRITE, KeyPart.TRUE).but(buffered=True).not_stated(Condition.INTEGER_DIVISION)

PUT = (
    EITHER_INDEX.but(rank=FROM_RANK_1, key_parts=(KeyPart.TENSOR,))
    .valid(Condition.BROADCAST_INDEX, Condition.BROADCAST_UPDATES)
    .invalid(Condition.MIXED_DTYPES)
)
PUT_VECTORS = PUT.but(index_rank=VECTOR, updates_rank=VECTOR).invalid(Condition.OTHER_RANK)
PUT_IN_PLACE = PUT.but(key_parts=(KeyPart.TENSOR, KeyPart.MASK))

CONTRACTS = [
    *(
        Contract(
            "mindspore.Tensor.__setitem__",
            OPERATION,
            call,
            rules,
            form,
            writes="x",
            returns=False,
            source=GUIDE,
            overrides=in_a_graph(rules),
        )
        for form, call, rules in [
            ("tensor", "x[key] = updates", ASSIGN),
            ("scalar", "x[key] = value", ASSIGN),
            ("add", "x[key] += updates", AUGMENTED.but(reducer=Reducer.ADD)),
            ("sub", "x[key] -= updates", AUGMENTED.but(reducer=Reducer.SUB)),
            ("mul", "x[key] *= updates", AUGMENTED.but(reducer=Reducer.MUL)),
            ("div", "x[key] /= updates", AUGMENTED.but(reducer=Reducer.DIV)),
            ("mod", "x[key] %= updates", AUGMENTED.but(reducer=Reducer.MOD)),
            ("pow", "x[key] **= updates", AUGMENTED.but(reducer=Reducer.POW)),
            ("floor_div", "x[key] //= updates", AUGMENTED.but(reducer=Reducer.FLOOR_DIV)),
        ]
    ),
    *(
        Contract(f"mindspore.Tensor.{name}", OPERATION, f"x.{name}(indices, updates{option})", rules, form, writes)
        for name, shapes, writes in [("index_put", PUT_VECTORS, None), ("index_put_", PUT_IN_PLACE, "x")]
        for form, option, rules in [
            ("assign", "", shapes.undefined(Condition.DUPLICATES)),
            ("accumulate", ", accumulate=True", shapes.but(reducer=Reducer.ADD)),
        ]
    ),
]
