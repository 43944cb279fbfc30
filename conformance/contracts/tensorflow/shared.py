"""What the pages of many TensorFlow APIs have in common."""

from scattercheck.oracles.dtype_names import COMPLEX, FLOATS, INTEGERS
from scattercheck.oracles.rules import Condition, Index, Rules, Vacant

PAGES = "https://www.tensorflow.org/api_docs/python/tf"
REAL = FLOATS + INTEGERS
NUMBERS = REAL + COMPLEX
VECTOR = range(1, 2)
# The first release in which every N-d op has `bad_indices_policy`.
POLICY_SINCE = "2.18"

# Indices lie in 0..n-1, and updates have the dtype of what they update.
BASE = Rules(negative=Index.RAISES, index_dtypes=("int32", "int64")).invalid(Condition.MIXED_DTYPES)
# The pages of the N-d ops say nothing of empty tensors, and their kernels refuse to index one on purpose.
N_D = BASE.optional(Condition.EMPTY)
WITH_INT16 = (*BASE.index_dtypes, "int16")


def ignoring(rules: Rules) -> Rules:
    """A write out of range is skipped, and such a read gives 0."""
    return rules.but(negative=Index.DROPS, out_of_range=Index.DROPS, vacant=Vacant.ZERO)


def unchecked(rules: Rules) -> Rules:
    """Whatever index is not given a meaning may do anything."""
    negative, beyond = (
        Index.UNDEFINED if policy in (Index.RAISES, Index.NOT_STATED) else policy
        for policy in (rules.negative, rules.out_of_range)
    )
    return rules.but(negative=negative, out_of_range=beyond)


def checked_by_cpu_kernel(rules: Rules) -> dict[str, Rules]:
    """Overrides for an API whose own page does not promise an error for a bad index.

    XLA's operation semantics give no error for one, and TensorFlow says the same of its GPU kernels. Where a page
    does promise an error on CPU and makes no exception for XLA, the promise holds for compiled calls too.
    """
    return {"compiled": unchecked(rules), "cuda": unchecked(rules)}


def policies(rules: Rules) -> list[tuple[str, str, Rules, str]]:
    """Each choice of `bad_indices_policy`, as a form's name, its keyword, its rules and its first release."""
    return [
        ("", "", rules, ""),
        ("ERROR", ', bad_indices_policy="ERROR"', rules, POLICY_SINCE),
        ("IGNORE", ', bad_indices_policy="IGNORE"', ignoring(rules), POLICY_SINCE),
    ]
