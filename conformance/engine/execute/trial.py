"""A batch of cases made ready for a worker: the program, its inputs, and what is demanded of the outcome."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from scattercheck.contracts.contract import Holder
from scattercheck.engine.execute import latitude, program
from scattercheck.engine.execute.spelling import spelling
from scattercheck.engine.generate import cache
from scattercheck.engine.generate.skips import Skip
from scattercheck.engine.plan.spec import Binding
from scattercheck.oracles.arguments import Oversized, Uneven
from scattercheck.oracles.batch import Batch
from scattercheck.oracles.dtypes import NAME, Array, Shape
from scattercheck.oracles.judge import Demands, Storage
from scattercheck.oracles.operations import Expectation, expect
from scattercheck.oracles.rules import Condition
from scattercheck.strategies.layouts import Layout
from scattercheck.strategies.sharing import OUT_VIEWS, Out
from scattercheck.strategies.sketch import RESHAPED
from scattercheck.strategies.space import Style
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
# What `out` holds before a call, and what lies around a view that is written to. A stray zero shows against it.
UNTOUCHED = 55

Packed = tuple[str, Shape, bytes]


class Input(NamedTuple):
    name: str
    # Both with a leading axis of calls.
    array: Array
    storage: Array
    layout: Layout | None = None
    holder: Holder = Holder.TENSOR
    # In memory of the framework's own. That of a NumPy array cannot be resized.
    resizable: bool = False


@dataclass(frozen=True)
class Trial:
    binding: Binding
    structure: Structure
    batch: Batch
    # The call's own tensors, then the mode's extras.
    inputs: Sequence[Input]
    demands: Demands
    text: program.Text

    @property
    def calls(self) -> int:
        return len(self.inputs[0].array)

    @cached_property
    def source(self) -> str:
        words = self.binding.mode.placeholders(self.demands, self.structure)
        return program.program(self.binding, self.text, list(self.demands.arguments), words)

    @property
    def call(self) -> str:
        return "\n".join([*self.text.objects, program.spell(self.text.contract.call, self.text.constants)])

    def storage_source(self, given: Input, array: str) -> str:
        """The expression for the storage of an input, from that of an array."""
        runner = self.binding.runner
        made = program.tensor(runner, self.binding.target.device, array, NAME[given.array.dtype])
        made = (runner.copy if given.resizable else "{}" if given.storage.size else runner.empty).format(made)
        return made if given.holder is Holder.TENSOR else runner.variable.format(made)

    def view_source(self, given: Input, storage: str) -> str:
        shape, layout = given.array.shape[1:], given.layout
        return storage if layout is None else program.view(self.binding.runner, storage, shape, layout)

    def numpy_source(self, tensor: str, dtype: str | None = None) -> str:
        dtype = self.structure.dtype if dtype is None else dtype
        return program.to_numpy(self.binding.runner, self.binding.target.device, tensor, dtype)

    def message(self) -> tuple[tuple[object, ...], list[Packed]]:
        """The request to a worker, and what was sent for each tensor that it reads back."""
        sent = [(NAME[given.array.dtype], given.storage.shape[1:], given.storage.tobytes()) for given in self.inputs]
        inputs = [
            (
                f"lambda a: {self.storage_source(given, 'a')}",
                given.layout and f"lambda s: {self.view_source(given, 's')}",
                data,
            )
            for given, data in zip(self.inputs, sent, strict=True)
        ]
        names = list(self.demands.arguments)
        watched = [(number, False) for number in range(len(names))]
        watched += [(names.index(name), True) for name in self.demands.storages]
        narrow = self.binding.runner.bfloat16 if self.structure.dtype == "bfloat16" else None
        readers = (
            f"lambda t: {self.numpy_source('t', '')}",
            f"lambda t: t.dtype == {narrow.dtype}" if narrow else "lambda t: False",
            f"lambda t: {self.numpy_source('t', 'bfloat16')}",
        )
        variant = self.binding.variant
        request = ("calls", self.source, variant.needs_file, variant.fragile, self.calls, inputs, watched, readers)
        return request, [sent[number] for number, _ in watched]


def prepare(binding: Binding, structure: Structure, batch: Batch) -> Trial | Skip:
    mode, contract, variant = binding.mode, binding.contract, binding.variant
    if structure.dtype == "bfloat16" and binding.runner.bfloat16 is None:
        return Skip.NO_BFLOAT16
    if variant.lacks and any(NAME[array.dtype] in variant.lacks for array in batch.arrays.values()):
        return Skip.LACKS_DTYPE
    handover = structure.handover
    try:
        batch, expectation = _expected(binding, structure, latitude.constrained(batch, handover) if handover else batch)
    except Oversized:
        return Skip.OVERSIZED
    result = expectation.result
    if result is not None and structure.chosen("flaw") == RESHAPED:
        return Skip.STILL_VALID
    if result is None:
        if contract.recipe:
            return Skip.RECIPE
        if not mode.makes_invalid_calls(variant):
            return Skip.ONLY_VALID
        calls = INVALID_CALLS if expectation.condition in FOUND_BY_KERNELS else 1
        batch = batch.only(0, min(batch.fills, calls * structure.examples))
    text, tensors = program.Text(contract, batch.constants), {}
    if handover:
        if Style.RAGGED in handover.styles.values() and result is not None and 0 in result.shape:
            return Skip.EMPTY_RAGGED
        if mode.times(variant) > 1 and latitude.writes_what_it_reads(binding, handover):
            return Skip.ONLY_VALID
        spelt = spelling(binding, structure, batch)
        if spelt.is_single and batch.fills > structure.examples:
            return prepare(binding, structure, batch.only(0, structure.examples))
        text, tensors = spelt.text, spelt.tensors
        binding = latitude.with_excuses(binding, handover)
        expectation = latitude.stance_taken(expectation, binding, handover)
    arrays = mode.arguments(mode.invalid(batch, structure) if result is None else batch, structure)
    calls = batch.fills // structure.examples
    arrays |= {name: tensor[None].repeat(calls, axis=0) for name, tensor in tensors.items()}
    inputs = [_input(binding, structure, name, array) for name, array in arrays.items()]
    if contract.writes == "out":
        if (out := _out(handover.out, None if result is None else result.shape, inputs[0].array)) is None:
            return Skip.NO_SUCH_OUT
        arrays["out"] = out.array
        inputs.append(out)
    plain = Demands(
        expectation,
        arrays,
        writes=None if mode.works_on_copy(variant) else text.contract.writes,
        storages={
            given.name: Storage(given.storage, ~given.layout.storage(np.ones(given.array[:1].shape, bool)))
            for given in inputs
            if given.layout is not None and given.layout.is_partial
        },
        functional=variant.rebinds(contract),
    )
    demands = mode.demands(plain, batch, structure, variant)
    inputs += [Input(name, array, array) for name, array in demands.extras.items()]
    return Trial(binding, structure, batch, inputs, demands, text)


def _expected(binding: Binding, structure: Structure, batch: Batch) -> tuple[Batch, Expectation]:
    """The batch, cut to its first case if the fills do not go together, and what is expected of it."""
    operation, times = structure.form.operation, binding.mode.times(binding.variant)
    try:
        return batch, cache.expected(operation, binding.rules, batch, times)
    except Uneven:
        arrays = {name: array[:1].repeat(structure.examples, axis=0) for name, array in batch.arrays.items()}
        first = Batch(structure.examples, arrays, batch.constants, batch.first)
        return first, expect(operation, binding.rules, first, times)


def _out(kind: Out, shape: Shape | None, first: Array) -> Input | None:
    """For a result of `shape`, if the call has one. `first` is the first argument, which is x if there is one."""
    layout = None
    if kind is Out.INPUT and shape not in (None, first.shape[1:]):
        return None
    # An invalid call must be refused for its own sake, not because it has nowhere to write.
    is_empty = shape is None or kind is Out.EMPTY
    if shape is None or is_empty:
        shape = (0,)
    elif kind is Out.WRONG_SIZE:
        shape = (*(size + 1 for size in shape), 2)
    elif kind in OUT_VIEWS:
        axes = tuple(reversed(range(len(shape))))
        if len(axes) <= (kind is Out.TRANSPOSED):
            return None
        layout = Layout("transposed", axes) if kind is Out.TRANSPOSED else Layout(OUT_VIEWS[kind], axis=axes[0])
    array = np.full((len(first), *shape), UNTOUCHED).astype(first.dtype)
    storage = array if layout is None else layout.storage(array, UNTOUCHED)
    return Input("out", array, storage, layout, resizable=is_empty or kind is Out.WRONG_SIZE)


def _input(binding: Binding, structure: Structure, name: str, array: Array) -> Input:
    contract = binding.contract
    if name == "x" and contract.holder is not Holder.TENSOR:
        return Input(name, array, array, holder=Holder.TENSOR if binding.variant.isolated else contract.holder)
    if (layout := structure.layouts.get(name)) is None:
        return Input(name, array, array)
    return Input(name, array, layout.storage(array, UNTOUCHED * (name == contract.writes)), layout)
