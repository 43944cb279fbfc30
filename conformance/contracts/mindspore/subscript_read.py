"""x[key]."""

from scattercheck.contracts.contract import Contract
from scattercheck.oracles.rules import Condition, Index, Operation, Rules

GUIDE = "https://mindspore.cn/docs/en/r2.5.0/model_train/model_building/tensor_and_parameter.html"
SUBSCRIPT = Rules(negative=Index.WRAPS, index_dtypes=("int32", "int64")).valid(Condition.BROADCAST_INDEX)

CONTRACTS = [Contract("mindspore.Tensor.__getitem__", Operation.SUBSCRIPT_READ, "x[key]", SUBSCRIPT, source=GUIDE)]
