"""One record for each way to call an API."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property

from scattercheck.oracles.rules import Operation, Rules

# These are also common names for parameters that have nothing to do with the operation.
OPTIONS = ("starts", "initial", "padding", "x_weights", "window", "strides", "max_norm")
# The names that a call may use. The strategy of each operation says which it draws.
ARGUMENTS = (
    *("x", "index", "position", "mask", "updates", "value", "out", "key", "indices", "pieces"),
    *("axis", "axis2", "batch_dims", "shape", "alpha", "fill", "start", "stop", "step", "offset", "wrap"),
    *("count", "part", "rows", "lengths", "offsets", *OPTIONS),
)
# Not an attribute, a keyword or a word in a string.
ARGUMENT = re.compile(rf"(?<![\w.'\"])({'|'.join(ARGUMENTS)})\b(?!=[^=]|['\"])")


class Holder(Enum):
    """What x is passed as."""

    TENSOR = "tensor"
    # tf.Variable, mindspore.Parameter.
    VARIABLE = "variable"
    # A TF1 ref variable, which exists only in a Session.
    REF = "ref"
    # A variable of either kind.
    VARIABLE_OR_REF = "variable or ref"


@dataclass(frozen=True)
class Contract:
    # Spelt as users write it.
    api: str
    operation: Operation
    # Python source. Its last line is an expression that gives the result, or an assignment to the written argument.
    call: str
    rules: Rules
    # Names this way to call the API, if it has several. It is part of a finding's id.
    form: str = ""
    # The argument that the call updates.
    writes: str | None = None
    # False if the call gives nothing back, and the result is the written argument.
    returns: bool = True
    holder: Holder = Holder.TENSOR
    # The dtypes that the documentation lists. Lack of a kernel for any other is not a fault.
    dtypes: tuple[str, ...] = ()
    # Where the rules are stated, if not on the API's own page.
    source: str = ""
    # The documentation's own point, paraphrased, where a reader of a finding needs it.
    says: str = ""
    # The first version that has this form.
    since: str = ""
    # Other rules that the documentation gives for a mode or a device, such as "compiled" or "cuda".
    overrides: Mapping[str, Rules] = field(default_factory=dict, hash=False)
    # The call takes a lock, so no update from another thread may be lost.
    locks: bool = False
    # A porting recipe of ours, rather than an API of the framework.
    recipe: bool = False
    # An operator from another package, or a user's function.
    added: bool = False

    @property
    def is_native(self) -> bool:
        """Whether what the framework says about passing arguments, such as its keywords, holds for it."""
        return not (self.recipe or self.added)

    @cached_property
    def takes(self) -> frozenset[str]:
        return frozenset(ARGUMENT.findall(self.call))
