"""The rules that an API's documentation states, as far as the oracle needs them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto
from functools import cached_property
from typing import Any, Self


class Operation(StrEnum):
    """Each has a file of this name in oracles/, in strategies/ and among each framework's contracts."""

    SCATTER_ELEMENTS = auto()
    SCATTER_ND = auto()
    SCATTER_SLICES = auto()
    MASKED_SCATTER = auto()
    SLICE_SCATTER = auto()
    DIAGONAL_SCATTER = auto()
    SUBSCRIPT_WRITE = auto()
    GATHER_ELEMENTS = auto()
    GATHER_ND = auto()
    GATHER_SLICES = auto()
    MASKED_SELECT = auto()
    BOOLEAN_MASK = auto()
    SUBSCRIPT_READ = auto()
    WHERE = auto()
    SEGMENT = auto()
    PARTITION = auto()
    STITCH = auto()
    EMBEDDING_BAG = auto()
    NONZERO = auto()
    STRIDED_SCATTER = auto()
    WINDOW_READ = auto()
    WINDOW_WRITE = auto()

    @property
    def has_derivative(self) -> bool:
        """Whether the result is made of the data, rather than of its coordinates."""
        return self is not Operation.NONZERO


class Reducer(Enum):
    ASSIGN = "assign"
    ADD = "add"
    SUB = "sub"
    MUL = "mul"
    DIV = "div"
    MIN = "min"
    MAX = "max"
    MEAN = "mean"
    SQRT_N = "sqrt_n"
    POW = "pow"
    # These two round the quotient down, as Python does. They are for buffered operations only.
    MOD = "mod"
    FLOOR_DIV = "floor_div"


# They apply an operator to the old value. The others fold any number of terms.
OPERATORS = (Reducer.POW, Reducer.MOD, Reducer.FLOOR_DIV)


class Stance(Enum):
    """What the documentation says about one condition of a call."""

    VALID = "valid"
    # Silent, but only one result makes sense: the call gives it or raises.
    OPTIONAL = "optional"
    INVALID = "invalid"
    # Anything but a crash, yet a compiled call must not accept what the eager call refuses.
    NOT_STATED = "not stated"
    # Declared undefined or unchecked: anything but a crash.
    UNDEFINED = "undefined"


class Condition(Enum):
    """Something about a call that some API refuses or leaves open."""

    # These leave a call without a meaning.
    BAD_AXIS = "axis out of range"
    BAD_SHAPE = "shapes that do not fit"
    BAD_INDEX = "index out of range"
    NEGATIVE_INDEX = "negative index"
    BAD_LENGTHS = "segment lengths that do not fit"
    BAD_PADDING = "padding index out of range"
    BAD_OFFSET = "empty view past the end"
    ZERO_STEP = "slice step of zero"
    FLOAT_INDEX = "floating-point index"
    NUMERIC_MASK = "mask that is not boolean"
    MIXED_DTYPES = "mixed dtypes"
    OTHER_RANK = "rank that is not documented"
    NO_ARITHMETIC = "reducer that the dtype lacks"
    # These have one.
    EMPTY = "empty tensor"
    INFINITY = "infinite value"
    COMPLEX = "complex dtype"
    DENORMAL_SCALAR = "Python scalar that becomes a denormal"
    DENORMAL_TESTED = "denormal that is compared with zero"
    NEGATIVE_PADDING = "negative padding index"
    NORM_LIMIT = "limit on the norm"
    SCALAR_INPUT = "rank-0 input"
    SCALAR_INDEX = "rank-0 index"
    NEGATIVE_AXIS = "negative axis"
    NEGATIVE_STEP = "negative step"
    SLICE_PAST_END = "slice bound out of range"
    OTHER_INDEX_DTYPE = "index dtype that is not documented"
    ZERO_DEPTH = "index depth of zero"
    DUPLICATES = "duplicate indices"
    UNSORTED = "unsorted segment ids"
    UNSORTED_INDICES = "unsorted indices"
    INTEGER_DIVISION = "integer division"
    DIVISION_BY_ZERO = "division by zero"
    NEGATIVE_POWER = "negative power of an integer"
    SMALLER_INDEX = "index smaller than input"
    BROADCAST_INDEX = "broadcast index"
    BROADCAST_MASK = "broadcast mask"
    BROADCAST_INPUT = "broadcast input"
    ROW_MASK = "vector mask that picks rows"
    SHORT_MASK = "mask shorter than axis"
    SCALAR_UPDATES = "rank-0 updates"
    BROADCAST_UPDATES = "broadcast updates"
    PADDED_UPDATES = "updates with extra leading axes"
    LARGER_UPDATES = "updates larger than index"
    RESHAPED_UPDATES = "updates of another shape"
    CYCLED_UPDATES = "updates that repeat"


# A condition that is not listed is invalid, unless a contract says otherwise.
DEFAULT_STANCES = {
    Condition.NUMERIC_MASK: Stance.NOT_STATED,
    Condition.MIXED_DTYPES: Stance.NOT_STATED,
    Condition.OTHER_RANK: Stance.NOT_STATED,
    Condition.NO_ARITHMETIC: Stance.NOT_STATED,
    Condition.EMPTY: Stance.VALID,
    Condition.INFINITY: Stance.VALID,
    Condition.COMPLEX: Stance.VALID,
    # Narrowing a Python float is arithmetic, which may flush it.
    Condition.DENORMAL_SCALAR: Stance.UNDEFINED,
    Condition.DENORMAL_TESTED: Stance.UNDEFINED,
    Condition.BAD_OFFSET: Stance.NOT_STATED,
    Condition.BAD_PADDING: Stance.NOT_STATED,
    Condition.NEGATIVE_PADDING: Stance.OPTIONAL,
    Condition.NORM_LIMIT: Stance.VALID,
    Condition.SCALAR_INPUT: Stance.OPTIONAL,
    Condition.SCALAR_INDEX: Stance.VALID,
    Condition.NEGATIVE_AXIS: Stance.OPTIONAL,
    Condition.NEGATIVE_STEP: Stance.VALID,
    Condition.SLICE_PAST_END: Stance.VALID,
    Condition.OTHER_INDEX_DTYPE: Stance.OPTIONAL,
    Condition.ZERO_DEPTH: Stance.OPTIONAL,
    Condition.DUPLICATES: Stance.VALID,
    Condition.UNSORTED: Stance.VALID,
    Condition.UNSORTED_INDICES: Stance.VALID,
    Condition.INTEGER_DIVISION: Stance.VALID,
    Condition.DIVISION_BY_ZERO: Stance.OPTIONAL,
    Condition.NEGATIVE_POWER: Stance.OPTIONAL,
    Condition.BROADCAST_MASK: Stance.VALID,
}


class Index(Enum):
    """What becomes of an index outside 0..n-1."""

    RAISES = "raises"
    WRAPS = "wraps"
    CLAMPS = "clamps"
    # A write is skipped, and a read gives the vacant value.
    DROPS = "drops"
    NOT_STATED = "not stated"
    UNDEFINED = "undefined"


class Winner(Enum):
    """Which of several writes to one element stays."""

    ANY = "any"
    FIRST = "first"
    LAST = "last"


class Vacant(Enum):
    """The value of an empty segment, a dropped read, or an element that nothing is stitched to."""

    NOT_STATED = "not stated"
    ZERO = "0"
    ONE = "1"
    LOWEST = "the lowest finite value"
    HIGHEST = "the highest finite value"
    # For integers, the lowest and the highest value.
    MINUS_INFINITY = "-inf"
    INFINITY = "inf"
    # For signed integers the lowest value, for unsigned ones the highest, for booleans True.
    NAN = "NaN"


class KeyPart(Enum):
    """What may stand between the brackets of a subscript."""

    SLICE = "slice"
    INTEGER = "integer"
    TENSOR = "tensor"
    LIST = "list"
    MASK = "mask"
    NEW_AXIS = "new axis"
    ELLIPSIS = "ellipsis"
    TRUE = "True"
    FALSE = "False"


ANY_RANK = range(64)


@dataclass(frozen=True, kw_only=True)
class Rules:
    reducer: Reducer = Reducer.ASSIGN
    # Whether the old value takes part in a reduction.
    include_self: bool = True
    # `x[i] += v` reads, combines and then overwrites, so that duplicates compete instead of adding up.
    buffered: bool = False
    winner: Winner = Winner.ANY
    # A minimum or a maximum is NaN if any of its terms is.
    propagates_nan: bool = False
    # The gradient of a row is divided by how often the index names it.
    by_frequency: bool = False
    # `negative` governs -n..-1, and everything below unless it is WRAPS. `out_of_range` governs the rest.
    negative: Index = Index.NOT_STATED
    out_of_range: Index = Index.RAISES
    vacant: Vacant = Vacant.NOT_STATED
    # The result may be a view of x. A subscript may always be one where it is in NumPy.
    view: bool = False
    # The input is addressed as if it were flattened.
    flat: bool = False
    # How many leading axes of input and index are paired, where the call has no `batch_dims`. -1 is all but the last.
    batch_dims: int = 0
    # The documented ranks. Any other is Condition.OTHER_RANK.
    rank: range = ANY_RANK
    index_rank: range = ANY_RANK
    updates_rank: range = ANY_RANK
    # The documented index dtypes, the usual one first.
    index_dtypes: tuple[str, ...] = ("int64", "int32")
    key_parts: tuple[KeyPart, ...] = tuple(KeyPart)
    stances: Mapping[Condition, Stance] = field(default_factory=dict, hash=False)

    def stance(self, condition: Condition) -> Stance:
        return self.stances.get(condition) or DEFAULT_STANCES.get(condition, Stance.INVALID)

    def allows(self, condition: Condition) -> bool:
        return condition in self._allowed

    @cached_property
    def _allowed(self) -> tuple[Condition, ...]:
        return tuple(condition for condition in Condition if self.stance(condition) in (Stance.VALID, Stance.OPTIONAL))

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def valid(self, *conditions: Condition) -> Self:
        return self._taking(Stance.VALID, conditions)

    def optional(self, *conditions: Condition) -> Self:
        return self._taking(Stance.OPTIONAL, conditions)

    def invalid(self, *conditions: Condition) -> Self:
        return self._taking(Stance.INVALID, conditions)

    def not_stated(self, *conditions: Condition) -> Self:
        return self._taking(Stance.NOT_STATED, conditions)

    def undefined(self, *conditions: Condition) -> Self:
        return self._taking(Stance.UNDEFINED, conditions)

    def _taking(self, stance: Stance, conditions: tuple[Condition, ...]) -> Self:
        return replace(self, stances={**self.stances, **dict.fromkeys(conditions, stance)})
