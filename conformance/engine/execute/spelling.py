"""A contract's call, rewritten to pass its arguments as a structure has chosen."""

from dataclasses import dataclass, field, replace
from math import prod
from typing import Any

import numpy as np

from scattercheck.contracts import syntax
from scattercheck.contracts.contract import Contract
from scattercheck.engine.execute.program import Text, literal
from scattercheck.engine.plan.spec import Binding
from scattercheck.oracles.batch import Batch, Name
from scattercheck.oracles.dtypes import BY_NAME, NAME, Array
from scattercheck.strategies.sharing import SHARED, Out
from scattercheck.strategies.space import Style
from scattercheck.strategies.structure import Structure
from scattercheck.strategies.styles import ELEMENTS, WRITTEN_OUT, leaves, with_leaves

INDEX_CLASS = """\
class Index:
    def __init__(self, number):
        self.number = number

    def __index__(self):
        return self.number"""


def _tuples(value: Any) -> str:
    return f"({', '.join(map(_tuples, value))}{',' * (len(value) == 1)})" if isinstance(value, list) else literal(value)


def _written_out(array: Array, style: Style) -> str:
    values, dtype = array.tolist(), NAME[array.dtype]
    if style is Style.ARRAY:
        return f'np.array({literal(values)}, "{dtype}")' if array.size else f'np.zeros({array.shape}, "{dtype}")'
    if style is Style.NUMPY_SCALAR:
        return f"np.{'bool_' if dtype == 'bool' else dtype}({literal(values)})"
    if style is Style.INDEX:
        return f"Index({values})"
    return _tuples(values) if style is Style.TUPLE else literal(values)


@dataclass
class Spelling:
    """Objects are made outside the call, as a compiler would otherwise be tested on making them."""

    contract: Contract
    constants: dict[str, Any]
    helpers: list[str] = field(default_factory=list)
    objects: dict[str, str] = field(default_factory=dict)
    # The constants that have become tensors, and so inputs of the program.
    tensors: dict[str, Array] = field(default_factory=dict)
    dense: str = "{}"
    # It has the values of the first call in it, so it can make no other.
    is_single: bool = False

    @property
    def text(self) -> Text:
        objects = tuple(f"{name} = {source}" for name, source in self.objects.items())
        return Text(self.contract, self.constants, tuple(dict.fromkeys(self.helpers)), objects, self.dense)

    def give(self, name: str, array: Array, style: Style) -> Name:
        name = f"given_{name}"
        if style is Style.TENSOR:
            self.tensors[name] = array
        else:
            self.objects[name] = _written_out(array, style)
            self.helpers += [INDEX_CLASS] * (style is Style.INDEX)
        return Name(name)

    def restyle(self, argument: str, style: Style, batch: Batch, dtype: str, integer: str) -> None:
        """Of a constant. `dtype` is that of the data, and `integer` that of a tensor that stands for an integer."""
        constant, integer = self.constants[argument], integer if style is Style.TENSOR else "int64"
        numbers = iter(range(len(leaves(constant))))

        def change(leaf: int | Name) -> int | Name:
            if isinstance(leaf, Name):
                return self.give(leaf.name, batch.arrays[leaf.name][0, ...], style) if style is Style.ARRAY else leaf
            name = argument if isinstance(constant, int) else f"{argument}{next(numbers)}"
            return leaf if style is Style.ARRAY else self.give(name, np.array(leaf, integer), style)

        if argument in ELEMENTS:
            self.constants[argument] = self.give(argument, np.array(constant, BY_NAME[dtype]), style)
        elif argument == "shape" and style in (Style.LIST, Style.ARRAY, Style.TENSOR):
            self.constants[argument] = self.give(argument, np.array(constant, integer), style)
        else:
            self.constants[argument] = with_leaves(constant, change)
            self.is_single |= style is Style.ARRAY


def spelling(binding: Binding, structure: Structure, batch: Batch) -> Spelling:
    contract, passing, handover = binding.contract, binding.runner.passing, structure.handover
    found, expressions = Spelling(contract, dict(batch.constants)), {}
    for argument, style in handover.styles.items():
        if argument not in batch.arrays:
            is_shape = argument == "shape" and style is Style.TENSOR and structure.index_dtype is not None
            # A shape that is a tensor has the dtype of the index into it. Where that cannot hold it, it stays a tuple.
            integer = str(structure.index_dtype) if is_shape else passing.integer
            if not is_shape or max(batch.constants["shape"], default=0) <= np.iinfo(integer).max:
                found.restyle(argument, style, batch, structure.dtype, integer)
        elif style in WRITTEN_OUT:
            expressions[argument] = found.give(argument, batch.arrays[argument][0, ...], style).name
            found.is_single = True
        else:
            expressions[argument], found.dense = passing.containers[style], passing.dense
            found.helpers += [passing.helper] * bool(passing.helper)
    if handover.shared:
        part, whole, inside = SHARED[handover.shared]
        shape = batch.arrays[part].shape[1:]
        start = prod(batch.arrays[whole].shape[1:]) - prod(shape)
        tail = (structure.mapped and passing.mapped_tail) or passing.tail
        expressions[part] = tail.format(whole, start=start, size=prod(shape), shape=shape) if inside else whole
        for name in {"key", "indices"} & found.constants.keys():
            found.constants[name] = with_leaves(found.constants[name], lambda n: Name(whole) if n == Name(part) else n)
    if handover.out is Out.INPUT:
        expressions["out"] = "x"
    call = (handover.keywords and passing.by_keyword(contract)) or contract.call
    writes = "x" if handover.out is Out.INPUT else contract.writes
    found.contract = replace(contract, call=syntax.substituted(call, contract.api, expressions), writes=writes)
    return found
