"""Why a case that was drawn is not executed."""

from enum import StrEnum


class Skip(StrEnum):
    NO_BFLOAT16 = "the runner cannot pass bfloat16"
    LACKS_DTYPE = "no tensor has this dtype under the settings of the variant"
    OVERSIZED = "the result is too large for the oracle"
    STILL_VALID = "a change of shape left the call valid, and other cases cover such calls"
    ONLY_VALID = "the mode makes only valid calls"
    RECIPE = "a porting recipe checks no argument"
    NO_SUCH_OUT = "the shape of the result does not allow this kind of out"
    EMPTY_RAGGED = "a ragged result without elements has no shape to compare"
    NO_KERNEL = "the simplest call with these dtypes raises"
    KILLS = "it lies in the trigger of a crash or hang that has shown"
    UNCHECKED_RULE = "it breaks a rule that is known to go unchecked, and may corrupt the process"
    SHAPE_REFUSED = "the compiler has refused this shape"
    BATCH_ENDED = "another call of its batch ended the process or broke the compiled program"
    MEMORY = "an earlier call ran out of memory, and a table of the same kind would take over 32 MiB"
    STALLS = "each such error stalls the framework for seconds"
