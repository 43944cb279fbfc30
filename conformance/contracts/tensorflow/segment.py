"""Segment reductions: sorted, unsorted and sparse."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.tensorflow.shared import BASE, NUMBERS, REAL, VECTOR, WITH_INT16, unchecked
from scattercheck.oracles.dtype_names import COMPLEX, FLOATS
from scattercheck.oracles.rules import Condition, Index, Operation, Reducer, Rules, Vacant

SEGMENTS = BASE.but(include_self=False, vacant=Vacant.ZERO)
SORTED = SEGMENTS.but(index_rank=VECTOR, negative=Index.NOT_STATED).invalid(Condition.UNSORTED)
UNSORTED = SEGMENTS.but(negative=Index.DROPS)
# Both the ids and the rows are indices, so a negative one has no meaning.
SPARSE = SORTED.but(negative=Index.RAISES)

# For each name: the reducer, an empty segment where the number of segments is given, and the dtypes.
REDUCTIONS = {
    "sum": (Reducer.ADD, Vacant.ZERO, NUMBERS),
    "prod": (Reducer.MUL, Vacant.ONE, NUMBERS),
    "min": (Reducer.MIN, Vacant.HIGHEST, REAL),
    "max": (Reducer.MAX, Vacant.LOWEST, REAL),
}
AVERAGES = {"mean": Reducer.MEAN, "sqrt_n": Reducer.SQRT_N}


def _unchecked(rules: Rules) -> Rules:
    return unchecked(rules) if rules.allows(Condition.UNSORTED) else unchecked(rules).undefined(Condition.UNSORTED)


def _segment(
    api: str, arguments: str, rules: Rules, dtypes: tuple[str, ...] = (), form: str = "", since: str = ""
) -> Contract:
    """Ids are always validated on CPU, and never on GPU."""
    call, overrides = f"{api}({arguments})", {"cuda": _unchecked(rules)}
    return Contract(api, Operation.SEGMENT, call, rules, form=form, dtypes=dtypes, since=since, overrides=overrides)


CONTRACTS = [
    *(
        _segment(
            f"tf.math.segment_{name}",
            "x, index",
            SORTED.but(reducer=reducer, vacant=Vacant.ONE if name == "prod" else Vacant.ZERO),
            dtypes,
        )
        for name, (reducer, _, dtypes) in REDUCTIONS.items()
    ),
    _segment("tf.math.segment_mean", "x, index", SORTED.but(reducer=Reducer.MEAN), NUMBERS),
    *(
        _segment(
            f"tf.math.unsorted_segment_{name}",
            "x, index, count",
            UNSORTED.but(reducer=reducer, vacant=vacant, index_dtypes=WITH_INT16[: 3 if name == "sum" else 2]),
            dtypes,
        )
        for name, (reducer, vacant, dtypes) in REDUCTIONS.items()
    ),
    *(
        _segment(
            f"tf.math.unsorted_segment_{name}",
            "x, index, count",
            # Only floating-point and complex data is documented.
            UNSORTED.but(reducer=reducer).not_stated(Condition.INTEGER_DIVISION),
            FLOATS + COMPLEX,
        )
        for name, reducer in AVERAGES.items()
    ),
    *(
        _segment(f"tf.sparse.segment_{name}", f"x, rows, index{more}", SPARSE.but(reducer=reducer), (), form, since)
        for name, reducer in {"sum": Reducer.ADD, **AVERAGES}.items()
        for form, more, since in (
            ("", "", ""),
            ("num_segments", ", num_segments=count", ""),
            ("sparse_gradient", ", sparse_gradient=True", "2.15"),
        )
    ),
    # These run only under XLA, so their lists of dtypes promise no kernel. Their pages both require ids below the
    # number of segments and say that larger ones are ignored.
    *(
        _segment(
            f"tf.raw_ops.Segment{name.title()}V2",
            "data=x, segment_ids=index, num_segments=count",
            SORTED.but(reducer=reducer, vacant=vacant, out_of_range=Index.UNDEFINED),
        )
        for name, (reducer, vacant, _) in REDUCTIONS.items()
    ),
]
