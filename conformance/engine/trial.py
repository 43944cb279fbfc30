"""A batch of cases made ready for a worker: the program, its inputs, and what is demanded of the outcome."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import NamedTuple

import numpy as np

from scattercheck.contracts.contract import Contract, Holder
from scattercheck.engine import program, shared_cases
from scattercheck.engine.subject import DERIVATIVES, Ready
from scattercheck.oracles.arguments import Uneven
from scattercheck.oracles.batch import Batch
from scattercheck.oracles.dtypes import NAME, Array, Shape
from scattercheck.oracles.judge import DATA, Demands
from scattercheck.oracles.operations import Expectation, expect
from scattercheck.oracles.rules import Condition, Rules
from scattercheck.runners.runner import THREADED_CALLS, Style, Variant
from scattercheck.strategies.layouts import Layout
from scattercheck.strategies.sketch import RESHAPED
from scattercheck.strategies.structure import Structure

# Conditions that depend on the values, so that only a running kernel can refuse them.
FOUND_BY_KERNELS = (
    Condition.BAD_INDEX,
    Condition.NEGATIVE_INDEX,
    Condition.UNSORTED,
    Condition.CYCLED_UPDATES,
    Condition.DIVISION_BY_ZERO,
)
# More fills of such a call differ only in where the bad value stands, and raising is slow. Other invalid calls get one.
INVALID_CALLS = 4


class Input(NamedTuple):
    name: str
    # With a leading axis of calls.
    array: Array
    layout: Layout | None = None
    holder: Holder = Holder.TENSOR

    @property
    def storage(self) -> Array:
        return self.array if self.layout is None else self.layout.storage(self.array)


@dataclass(frozen=True)
class Trial:
    target: Ready
    contract: Contract
    variant: Variant
    structure: Structure
    batch: Batch
    # The call's own tensors, then any weights or tangents.
    inputs: Sequence[Input]
    demands: Demands

    @property
    def calls(self) -> int:
        return len(self.inputs[0].array)

    @cached_property
    def source(self) -> str:
        names, wrt = list(self.demands.arguments), self.demands.differentiated
        constants, mapped = self.batch.constants, self.structure.mapped
        return program.program(self.target.runner, self.contract, self.variant, constants, names, wrt, mapped)

    def maker(self, given: Input, array: str) -> str:
        """The expression for an input, from that of its storage."""
        runner, device = self.target.runner, self.target.info.device
        shape = given.array.shape[1:]
        return program.tensor(runner, device, array, NAME[given.array.dtype], shape, given.layout, given.holder)

    def message(self) -> tuple[tuple[object, ...], list[tuple[str, Shape, bytes]]]:
        """The request to a worker, and the tensors in it."""
        runner, device = self.target.runner, self.target.info.device
        stored = [given.storage for given in self.inputs]
        sent = [(NAME[storage.dtype], storage.shape[1:], storage.tobytes()) for storage in stored]
        inputs = [(f"lambda a: {self.maker(given, 'a')}", *data) for given, data in zip(self.inputs, sent, strict=True)]
        narrow = runner.bfloat16 is not None and self.structure.dtype == "bfloat16"
        readers = (
            f"lambda t: {program.to_numpy(runner, device, 't', '')}",
            f"lambda t: t.dtype == {runner.bfloat16.dtype}" if narrow and runner.bfloat16 else "lambda t: False",
            f"lambda t: {program.to_numpy(runner, device, 't', 'bfloat16')}",
        )
        variant, watched = self.variant, len(self.demands.arguments)
        return ("calls", self.source, variant.needs_file, variant.fragile, self.calls, inputs, watched, readers), sent


def judged(structure: Structure, rules: Rules, batch: Batch, variant: Variant) -> tuple[Batch, Expectation]:
    """The batch, cut to its first case if the fills do not go together, and what is expected of it."""
    operation, times = structure.form.operation, THREADED_CALLS if variant.style is Style.THREADS else 1
    try:
        return batch, shared_cases.expected(operation, rules, batch, times)
    except Uneven:
        first = batch.only(0)
        if variant.style is Style.VMAP:
            arrays = {name: array.repeat(structure.examples, axis=0) for name, array in first.arrays.items()}
            first = Batch(structure.examples, arrays, batch.constants)
        return first, expect(operation, rules, first, times)


def prepare(
    target: Ready, contract: Contract, variant: Variant, structure: Structure, batch: Batch, expectation: Expectation
) -> Trial | None:
    """None if the variant has nothing to ask of this batch."""
    style, result = variant.style, expectation.result
    if result is not None and structure.choices.get("flaw") == RESHAPED:
        # The change left the call valid. Other classes of input reach such calls, under their proper names.
        return None
    if result is None:
        # A recipe checks no argument.
        if style is not Style.PLAIN or contract.recipe:
            return None
        batch = batch.only(0, min(batch.fills, INVALID_CALLS) if expectation.condition in FOUND_BY_KERNELS else 1)
    arrays = dict(batch.arrays)
    examples: Shape = ()
    if style is Style.VMAP:
        examples = (structure.examples,)
        arrays = {
            name: _mapped(array, structure.examples, structure.mapped.get(name)) for name, array in arrays.items()
        }
    if contract.writes == "out":
        shape = (0,) if result is None else result.shape
        arrays["out"] = np.full((batch.fills, *shape), 55).astype(next(iter(arrays.values())).dtype)
    holder = Holder.TENSOR if variant.isolated else contract.holder
    inputs = [
        Input(name, array, None, holder)
        if name == "x" and contract.holder is not Holder.TENSOR
        else Input(name, array, structure.layouts.get(name))
        for name, array in arrays.items()
    ]
    differentiated = [name for name in arrays if name.startswith(DATA)] if style in DERIVATIVES else []
    weights, tangents = None, []
    if style is Style.GRAD and result is not None:
        weights = _signed(batch, result.shape, result.dtype, 0)
        inputs.append(Input("weights", weights))
    elif style is Style.JVP:
        tangents = [_signed(batch, arrays[n].shape[1:], arrays[n].dtype, 2 * i) for i, n in enumerate(differentiated)]
        inputs += [Input(f"{name}_tangent", tangent) for name, tangent in zip(differentiated, tangents, strict=True)]
    writes = None if program.works_on_copy(variant) else contract.writes
    demands = Demands(
        expectation,
        arrays,
        writes,
        examples,
        weights,
        tangents,
        differentiated,
        repeats=style is Style.TWICE,
        functional=variant.functional and contract.holder is Holder.TENSOR,
    )
    return Trial(target, contract, variant, structure, batch, inputs, demands)


def _mapped(array: Array, examples: int, axis: int | None) -> Array:
    grouped = array.reshape(len(array) // examples, examples, *array.shape[1:])
    return grouped[:, 0] if axis is None else np.moveaxis(grouped, 1, axis + 1)


_SIGNED = np.array([1, -2, 3, -1, 2, -4, 5])


def _signed(batch: Batch, shape: Shape, dtype: np.dtype[np.generic], first: int) -> Array:
    """Weights that differ in size and sign, so that a gradient in the wrong place shows."""
    steps = np.arange(batch.fills)[:, None] + np.arange(prod(shape)) + batch.first + first
    values = _SIGNED[steps % 7] + 1j * _SIGNED[(steps + 4) % 7] if dtype.kind == "c" else _SIGNED[steps % 7]
    return np.asarray(values).astype(dtype).reshape(batch.fills, *shape)
