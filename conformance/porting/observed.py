"""Where the tested versions fall short of their documentation on CPU, so that a route must not count on it.

The porting guide works with no framework installed, so this is written down. A test holds it against the frameworks.
"""

from scattercheck.contracts.contract import Contract
from scattercheck.oracles.rules import Condition, Rules

WITHOUT_CPU_KERNEL = frozenset(
    {
        *(f"tf.raw_ops.Segment{name}V2" for name in ("Sum", "Prod", "Min", "Max")),
        *(f"mindspore.mint.{name}" for name in ("scatter_add", "index_select", "take")),
        *(
            f"mindspore.Tensor.{name}"
            for name in (
                *("scatter_add", "scatter_", "scatter_add_", "masked_scatter_", "masked_fill_", "fill_diagonal_"),
                *("index_add_", "index_copy_", "index_fill_", "index_put_", "put_"),
            )
        ),
    }
)
# Calls that the documentation allows or leaves open, and that raise.
REFUSED = dict.fromkeys(
    (
        "mindspore.mint.scatter",
        "mindspore.ops.scatter",
        "mindspore.ops.tensor_scatter_elements",
        "mindspore.Tensor.scatter",
    ),
    Condition.LARGER_UPDATES,
)
# Documented forms that are not there: these methods scatter to N-d coordinates, and take has no mode "raise".
MISDOCUMENTED = frozenset(
    {
        *((f"mindspore.Tensor.scatter_{name}", "rows") for name in ("mul", "div", "max", "min")),
        *(("mindspore.Tensor.take", form) for form in ("raise", "flat raise")),
    }
)


def is_real(contract: Contract) -> bool:
    return (contract.api, contract.form) not in MISDOCUMENTED


def in_practice(contract: Contract) -> Rules:
    return contract.rules.invalid(REFUSED[contract.api]) if contract.api in REFUSED else contract.rules
