"""N-d index gather."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.mindspore.common import BASE
from scattercheck.oracles.rules import Operation

CONTRACTS = [
    Contract("mindspore.ops.gather_nd", Operation.GATHER_ND, "mindspore.ops.gather_nd(x, index)", BASE),
    Contract("mindspore.Tensor.gather_nd", Operation.GATHER_ND, "x.gather_nd(index)", BASE),
]
