"""The names of the element types. Contracts use these without importing NumPy."""

FLOATS = ("float32", "float64", "float16", "bfloat16")
SIGNED = ("int32", "int64", "int16", "int8")
UNSIGNED = ("uint8", "uint16", "uint32", "uint64")
INTEGERS = SIGNED + UNSIGNED
COMPLEX = ("complex64", "complex128")
ALL = (*FLOATS, *INTEGERS, "bool", *COMPLEX)
