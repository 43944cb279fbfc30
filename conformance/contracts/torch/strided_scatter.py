"""Strided scatter."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.torch.spellings import page
from scattercheck.oracles.rules import Condition, Operation, Rules

FUNCTION = "torch.as_strided_scatter"
# The page of as_strided promises an error for a view outside the storage, and leaves writes that overlap undefined.
RULES = Rules().undefined(Condition.DUPLICATES).not_stated(Condition.NEGATIVE_INDEX)
# The strides count in the storage. Only in a fresh row-major copy is that the order of the elements.
FRESH = "x.clone(memory_format=torch.contiguous_format)"
# The same storage, seen with its axes reversed. The result has the strides of the input, and is turned back.
TURNED = ".permute(tuple(reversed(range(x.ndim))))"
FORMS = {"": (", position", ""), "no offset": ("", ""), "column-major": (", position", TURNED)}

CONTRACTS = [
    Contract(
        api,
        Operation.STRIDED_SCATTER,
        f"{start.format(FRESH + turn)}updates, window, strides{offset}){turn}",
        RULES,
        form,
        source="" if api == FUNCTION else page(FUNCTION),
        says="The result is a copy of the input, with the source in the elements that as_strided would view.",
    )
    for api, start in ((FUNCTION, FUNCTION + "({}, "), ("torch.Tensor.as_strided_scatter", "{}.as_strided_scatter("))
    for form, (offset, turn) in FORMS.items()
]
