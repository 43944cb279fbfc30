"""The example's framework, with faults that the words in TOY_FAULTS switch on."""

import os
import time
from pathlib import Path

import acme
import numpy as np

__version__ = os.environ.get("TOY_VERSION", "1.0")
FAULTS = os.environ.get("TOY_FAULTS", "").split()
if "import" in FAULTS:
    raise ImportError("libtoy.so is missing")


def gather(x, axis, index):
    assert x.dtype == "float32" or "only-float32" not in FAULTS, "internal error"
    return acme.gather(x, axis, index)


gather_alias = gather


def masked_fill():
    """Has no contract."""


def scatter_add(x, axis, index, updates):
    if "hang" in FAULTS:
        Path(os.environ["TOY_HANGING"]).touch()
        time.sleep(600)
    result = acme.scatter_add(x, axis, index, updates)
    if "duplicates" not in FAULTS:
        result = x.copy()
        np.add.at(result, acme._positions(x, axis, index), updates)
    if "int32" in FAULTS and x.dtype == "int32":
        result += 1
    return result


def take(x, axis, index):
    raise NotImplementedError("take has no kernel")
