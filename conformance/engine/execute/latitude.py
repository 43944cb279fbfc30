"""What the way in which a call is handed its arguments changes about its values, and about what it may do."""

from dataclasses import replace

import numpy as np

from scattercheck.engine.plan.spec import Binding
from scattercheck.modes.variant import Excuse
from scattercheck.oracles.batch import Batch
from scattercheck.oracles.dtypes import is_inexact
from scattercheck.oracles.operations import Expectation
from scattercheck.oracles.rules import Stance
from scattercheck.strategies.handover import Handover
from scattercheck.strategies.sharing import SHARED, Out
from scattercheck.strategies.space import Style
from scattercheck.strategies.styles import SPARSE

NO_VALUE = Excuse("a traced tensor has no value, and the documentation asks for a number", "")


def constrained(batch: Batch, handover: Handover) -> Batch:
    """The nearest values that the arguments can hold."""
    arrays = SHARED[handover.shared].constrain(batch.arrays) if handover.shared else batch.arrays
    for name, style in handover.styles.items():
        if style in SPARSE and is_inexact(arrays[name].dtype):
            # A zero that is not stored has no sign.
            stored = arrays[name] + np.zeros((), arrays[name].dtype)
            # Making a complex result dense multiplies it by 1, which mixes the parts of one that is not finite.
            arrays = {
                **arrays,
                name: np.nan_to_num(stored, posinf=1, neginf=-1) if stored.dtype.kind == "c" else stored,
            }
    return batch if arrays is batch.arrays else replace(batch, arrays=arrays)


def _undocumented(binding: Binding, handover: Handover) -> list[Style]:
    is_documented = binding.runner.passing.is_documented
    return [style for name, style in handover.styles.items() if not is_documented(binding.contract, name, style)]


def writes_what_it_reads(binding: Binding, handover: Handover) -> bool:
    """No page says what comes of that."""
    is_shared = bool(handover.shared) and binding.contract.writes in SHARED[handover.shared][:2]
    return is_shared or handover.out is Out.INPUT


def stance_taken(expectation: Expectation, binding: Binding, handover: Handover) -> Expectation:
    """A call that no page allows may raise. If it returns, only the result of the plain call makes sense."""
    is_open = (
        writes_what_it_reads(binding, handover) or handover.out is Out.WRONG_SIZE or _undocumented(binding, handover)
    )
    is_valid = expectation.stance is Stance.VALID
    return replace(expectation, stance=Stance.OPTIONAL) if is_open and is_valid else expectation


def with_excuses(binding: Binding, handover: Handover) -> Binding:
    """An eager call reads the number out of a tensor by the way, which nothing that traces the call can do."""
    if binding.reference is None or not binding.variant.program or Style.TENSOR not in _undocumented(binding, handover):
        return binding
    return replace(binding, variant=replace(binding.variant, excuses=(*binding.variant.excuses, NO_VALUE)))
