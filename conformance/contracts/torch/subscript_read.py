"""x[key]."""

from scattercheck.contracts.contract import Contract
from scattercheck.oracles.rules import Condition, Index, Operation, Rules

RULES = (
    Rules(negative=Index.WRAPS)
    .valid(Condition.BROADCAST_INDEX)
    # A tensor cannot have a negative stride, and the error says that this is by design.
    .optional(Condition.NEGATIVE_STEP)
    # A uint8 tensor is a deprecated spelling of a mask, so NumPy's reading is not the only one that makes sense.
    .not_stated(Condition.OTHER_INDEX_DTYPE)
)
FOLLOWS_NUMPY = "Indexing follows NumPy."

CONTRACTS = [Contract("torch.Tensor.__getitem__", Operation.SUBSCRIPT_READ, "x[key]", RULES, says=FOLLOWS_NUMPY)]
