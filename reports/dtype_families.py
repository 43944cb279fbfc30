"""Short names for sets of dtypes. Baselines store them, so a family never gains or loses a member."""

from collections.abc import Iterable

_FLOATS = ("float32", "float64", "float16", "bfloat16")
_SIGNED = ("int32", "int64", "int16", "int8")
_UNSIGNED = ("uint8", "uint16", "uint32", "uint64")
_COMPLEX = ("complex64", "complex128")

# Each comes before the families that it contains.
FAMILIES = {
    "all": (*_FLOATS, *_SIGNED, *_UNSIGNED, "bool", *_COMPLEX),
    "floats": _FLOATS,
    "signed": _SIGNED,
    "unsigned": _UNSIGNED,
    "complex": _COMPLEX,
}


def abbreviate(dtypes: Iterable[str]) -> tuple[str, ...]:
    """The families that are there whole, then the other dtypes."""
    rest, names = set(dtypes), []
    for name, members in FAMILIES.items():
        if rest.issuperset(members):
            names.append(name)
            rest.difference_update(members)
    return *names, *sorted(rest)


def expand(names: Iterable[str]) -> frozenset[str]:
    return frozenset(dtype for name in names for dtype in FAMILIES.get(name, (name,)))
