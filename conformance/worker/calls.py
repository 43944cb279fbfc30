"""Executes source text on arrays, and sends back what happened. It knows no framework.

Messages hold only built-in types, since NumPy 2 pickles do not load in NumPy 1.
"""

from __future__ import annotations

import os
import re
import resource
import sys
import tempfile
import types
import warnings
from collections.abc import Callable, Sequence
from functools import cache
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

# A dtype's name, the shape of one tensor, and the bytes of one or more.
Packed = tuple[str, tuple[int, ...], bytes]
# Of one call: its error, its outputs, the watched tensors afterwards, and which of those the result shares memory with.
Ending = tuple[str | None, list[Packed], list[Packed], tuple[int, ...]]
MOST_PROGRAMS = 256
FRAME = re.compile(r'File "[^"]*", line \d+, in \S+')


def describe(error: BaseException) -> str:
    """Without stack frames, which some frameworks put ahead of the message, and which hold local paths."""
    return f"{type(error).__name__}: {' '.join(FRAME.sub('', str(error)).split())}"[:1500]


def run_source(source: str, namespace: dict[str, Any], on_disk: bool) -> dict[str, Any]:
    """Some compilers read a function's file, and look its module up."""
    if not on_disk:
        scope = dict(namespace)
        exec(source, scope)
        return scope
    descriptor, path = tempfile.mkstemp(".py", "program_")
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        file.write(source)
    module = types.ModuleType(os.path.basename(path)[:-3])
    vars(module).update(namespace, __name__=module.__name__, __file__=path)
    sys.modules[module.__name__] = module
    exec(compile(source, path, "exec"), vars(module))
    return vars(module)


def unpack(dtype: str, shape: tuple[int, ...], data: bytes) -> Any:
    if dtype == "bfloat16":
        return (np.frombuffer(data, np.uint16).astype(np.uint32) << 16).view(np.float32).reshape(shape)
    return np.frombuffer(data, dtype).reshape(shape)


@cache
def dtype_name(dtype: Any) -> str:
    return str(dtype.name)


class Interpreter:
    def __init__(self) -> None:
        self.namespace: dict[str, Any] = {"__name__": "scattercheck_program", "np": np}
        self.programs: dict[str, Callable[..., Any]] = {}
        self.converters: dict[str, Callable[..., Any]] = {}

    def define(self, source: str, expression: str) -> tuple[str | None, Any]:
        """Run source in the shared namespace. Returns an error, or the value of the expression."""
        try:
            exec(source, self.namespace)
            return None, eval(expression, self.namespace)
        except Exception as error:
            return describe(error), None

    def script(self, source: str) -> tuple[str | None, Any]:
        """Run a reproducer. Returns an uncaught error, or its exit code."""
        try:
            run_source(source, {}, on_disk=True)
        except SystemExit as stop:
            return None, stop.code
        except Exception as error:
            return describe(error), None
        return None, 0

    def converter(self, source: str) -> Callable[..., Any]:
        if source not in self.converters:
            self.converters[source] = eval(source, self.namespace)
        return self.converters[source]

    def reader(self, plain: str, bfloat16: str, widen: str) -> Callable[[Any], tuple[Packed, Any]]:
        """Gives a tensor's contents, and an array that is in the tensor's own memory if the framework allows it."""
        to_numpy, to_float32, narrow = self.converter(plain), self.converter(widen), self.converter(bfloat16)

        def read(tensor: Any) -> tuple[Packed, Any]:
            if narrow(tensor):
                array = np.asarray(to_float32(tensor))
                return ("bfloat16", array.shape, (array.view(np.uint32) >> 16).astype(np.uint16).tobytes()), array
            array = to_numpy(tensor)
            return (dtype_name(array.dtype), array.shape, array.tobytes()), array

        return read

    def calls(
        self,
        program: str,
        needs_file: bool,
        fragile: bool,
        count: int,
        inputs: Sequence[tuple[str, str, Packed]],
        watched: Sequence[tuple[int, bool]],
        readers: tuple[str, str, str],
    ) -> tuple[list[Any], int]:
        """Make up to `count` calls. Returns the outcomes, with neighbours that ended alike joined, and the peak KiB.

        An input is the source that makes its storage, any that takes a view of that, and the storage's contents.
        `watched` has the number of each input to read back, and whether to read its whole storage.
        """
        if program not in self.programs:
            if len(self.programs) > MOST_PROGRAMS:
                self.programs.clear()
            scope = run_source(program, self.namespace, needs_file)
            self.programs[program] = scope.get("run", scope["call"])
        run, read = self.programs[program], self.reader(*readers)
        columns = [
            (self.converter(make), unpack(dtype, (count, *shape), data)) for make, _, (dtype, shape, data) in inputs
        ]
        views = [self.converter(view) if view else None for _, view, _ in inputs]
        ended: list[Ending] = []
        for number in range(count):
            kept: list[Any] = []
            try:
                # Each call gets buffers of its own, so that an overrun lands where the allocator can notice it.
                storages = [make(column[number, ...].copy()) for make, column in columns]
                tensors = [view(storage) if view else storage for view, storage in zip(views, storages, strict=True)]
                kept = [(storages if whole else tensors)[position] for position, whole in watched]
                ended.append(read_back(read, run(*tensors), kept))
            except Exception as error:
                ended.append((describe(error), [], read_after_error(read, kept), ()))
                if fragile:
                    # Its later calls would only show that it is broken.
                    self.programs.pop(program, None)
                    break
        outcomes = join(ended)
        # A tensor that is as it came is not sent back.
        after = outcomes[0][4]
        after[:] = [None if seen == inputs[at][2] else seen for seen, (at, _) in zip(after, watched, strict=False)]
        return outcomes, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (10 * (sys.platform == "darwin"))


def read_back(read: Callable[[Any], tuple[Packed, Any]], returned: Any, watched: list[Any]) -> Ending:
    outputs = list(map(read, returned)) if type(returned) is tuple else [read(returned)]
    after, result = list(map(read, watched)), outputs[0][1]
    # Sharing does no harm where nothing can be written. Buffers are apart, so it is enough that bounds overlap.
    shared = [n for n, (_, array) in enumerate(after) if result.flags.writeable and np.may_share_memory(result, array)]
    return None, [packed for packed, _ in outputs], [packed for packed, _ in after], tuple(shared)


def read_after_error(read: Callable[[Any], tuple[Packed, Any]], tensors: list[Any]) -> list[Packed]:
    try:
        return [read(tensor)[0] for tensor in tensors]
    except Exception:
        return []


def join(ended: list[Ending]) -> list[Any]:
    forms = [(error, shared, [tensor[:2] for tensor in outputs + after]) for error, outputs, after, shared in ended]
    starts = [number for number, form in enumerate(forms) if not number or form != forms[number - 1]]
    joined = []
    for start, stop in zip(starts, [*starts[1:], len(ended)], strict=True):
        errors, *groups, shared = zip(*ended[start:stop], strict=True)
        outputs, after = (
            [(*column[0][:2], b"".join([tensor[2] for tensor in column])) for column in zip(*group, strict=True)]
            for group in groups
        )
        joined.append((start, stop - start, errors[0], outputs, after, shared[0]))
    return joined


def serve(descriptor: int) -> None:
    warnings.simplefilter("ignore")
    connection, worker = Connection(descriptor), Interpreter()
    while True:
        try:
            method, *arguments = connection.recv()
        except EOFError:
            os._exit(0)
        connection.send(getattr(worker, method)(*arguments))
