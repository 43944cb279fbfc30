"""Which faults the samples of PyTorch's own OpInfo records meet.

Each sample counts as it is and as test_noncontiguous_samples makes it, in every dtype that the record lists for the
CPU, for the function, the method and the method in place alike, and with a plain out= where there is one. That is more
than test_ops runs, and it is taken for granted that a test would notice the wrong result.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch.testing._internal.common_methods_invocations import op_db

from planting.calls import Call, is_in_place, read, stem
from planting.faults import Fault


def _records(api: str) -> list[Any]:
    return [record for record in op_db if stem(record.name) == stem(api) and not record.name.startswith("masked.")]


def _calls(api: str, record: Any, source: str) -> Iterator[Call]:
    for dtype in sorted(record.supported_dtypes("cpu"), key=str):
        torch.manual_seed(0)
        for plain in getattr(record, source)("cpu", dtype):
            for sample in (plain, plain.noncontiguous()):
                args = [sample.input, *sample.args]
                try:
                    result = record(*args, **sample.kwargs)
                except (RuntimeError, IndexError):
                    continue
                result = result[0] if isinstance(result, tuple) else result
                if not result.numel() or (is_in_place(api) and result.shape != sample.input.shape):
                    continue
                if api == "torch.where" or stem(api).startswith("embedding"):
                    # Their records put the differentiable argument first.
                    args[:2] = args[1::-1]
                yield read(api, args, sample.kwargs)
                if record.supports_out and ".Tensor." not in api and not is_in_place(api):
                    yield read(api, args, {**sample.kwargs, "out": torch.empty_like(result)})


def meets(given: Sequence[Any], source: str) -> list[bool | None]:
    """`source` is sample_inputs or reference_inputs. None stands for a fault in an API that has no record."""
    torch.set_num_threads(1)
    faults, found = [Fault.of(*each) for each in given], {}
    for api in dict.fromkeys(fault.api for fault in faults):
        if records := _records(api):
            calls = [call for record in records for call in _calls(api, record, source)]
            found |= {fault: any(map(fault.is_met, calls)) for fault in faults if fault.api == api}
    return [found.get(fault) for fault in faults]
