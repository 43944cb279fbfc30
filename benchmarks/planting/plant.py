"""Wraps one API of the real PyTorch, in the worker that imports this."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

import numpy as np
import torch

from planting.calls import is_in_place, read
from planting.faults import Fault
from planting.switches import ARMED, MET, UNREAD, WATCHED, switches


def _corrupted(result: Any) -> Any:
    """Every element is wrong, by more than any tolerance."""
    if isinstance(result, tuple):
        return tuple(map(_corrupted, result))
    if result.layout != torch.strided:
        return _corrupted(result.to_dense())
    if result.dtype.is_floating_point or result.dtype.is_complex:
        return torch.where(result.isnan(), torch.ones_like(result), torch.full_like(result, torch.nan))
    return torch.from_numpy(np.asarray(~result.numpy()))


def plant(api: str, given: Sequence[Any], path: str) -> None:
    faults, states = [Fault.of(*each) for each in given], switches(path)
    *owners, name = api.split(".")[1:]
    owner = reduce(getattr, owners, torch)
    real = getattr(owner, name)

    def planted(*args: Any, **kwargs: Any) -> Any:
        live = [number for number in range(len(faults)) if states[number] in (WATCHED, ARMED)]
        # The worker also subscripts tensors to make views of them. Only the call under test may go wrong.
        if not live or sys._getframe(1).f_code.co_name != "call":
            return real(*args, **kwargs)
        met = None
        # The arguments of an invalid call may make no sense, and then it is for torch to raise.
        with suppress(Exception):
            call = read(api, args, kwargs)
            met = [number for number in live if faults[number].is_met(call)]
        result = real(*args, **kwargs)
        if met is None:
            states[UNREAD] = 1
        if not met:
            return result
        for number in met:
            states[number] = max(states[number], MET)
        if all(states[number] != ARMED for number in met):
            return result
        written = (args[0] if args else kwargs["input"]) if is_in_place(api) else kwargs.get("out")
        if written is None:
            return _corrupted(result)
        written.copy_(_corrupted(written))
        return result

    setattr(owner, name, planted)
