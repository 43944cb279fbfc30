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
REFUSED = {
    api: (Condition.LARGER_UPDATES,)
    for api in (
        "mindspore.mint.scatter",
        "mindspore.ops.scatter",
        "mindspore.ops.tensor_scatter_elements",
        "mindspore.Tensor.scatter",
    )
}


def in_practice(contract: Contract) -> Rules:
    return contract.rules.invalid(*REFUSED[contract.api]) if contract.api in REFUSED else contract.rules
