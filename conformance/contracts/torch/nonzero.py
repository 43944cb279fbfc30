"""The coordinates of the elements that are not zero."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.torch.spellings import page
from scattercheck.oracles.rules import ANY_RANK, Condition, Operation, Rules

MATRIX = Rules().valid(Condition.SCALAR_INPUT)
# One vector for each axis, which the call stacks. A tensor of rank 0 counts as a vector there.
TUPLE = Rules(rank=ANY_RANK[1:]).undefined(Condition.OTHER_RANK)
STATIC = "torch.nonzero_static"

CONTRACTS = [
    Contract(
        api,
        Operation.NONZERO,
        call,
        rules,
        form,
        source=page(source) if source else "",
        says="Each row holds the coordinates of an element that is not zero, in row-major order.",
    )
    for api, form, call, rules, source in (
        ("torch.nonzero", "", "torch.nonzero(x)", MATRIX, ""),
        ("torch.nonzero", "tuple", "torch.stack(torch.nonzero(x, as_tuple=True), 1)", TUPLE, ""),
        ("torch.Tensor.nonzero", "", "x.nonzero()", MATRIX, "torch.nonzero"),
        ("torch.argwhere", "", "torch.argwhere(x)", MATRIX, ""),
        ("torch.Tensor.argwhere", "", "x.argwhere()", MATRIX, "torch.argwhere"),
        (STATIC, "", f"{STATIC}(x, size=count, fill_value=padding)", MATRIX, ""),
        ("torch.Tensor.nonzero_static", "", "x.nonzero_static(size=count, fill_value=padding)", MATRIX, STATIC),
    )
]
