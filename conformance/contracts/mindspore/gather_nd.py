"""N-d index gather."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.mindspore.common import BASE, FROM_RANK_1
from scattercheck.oracles.rules import Operation

RULES = BASE.but(index_rank=FROM_RANK_1)

CONTRACTS = [
    Contract("mindspore.ops.gather_nd", Operation.GATHER_ND, "mindspore.ops.gather_nd(x, index)", RULES),
    Contract("mindspore.Tensor.gather_nd", Operation.GATHER_ND, "x.gather_nd(index)", RULES),
]
