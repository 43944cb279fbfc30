"""Writes a contract's call as source, for the worker to run and the reproducer to print."""

import ast
import math
import re
from collections.abc import Mapping, Sequence
from functools import cache
from string import Template
from textwrap import indent
from typing import Any, NamedTuple

from scattercheck.contracts.contract import ARGUMENT, Contract
from scattercheck.engine.plan.spec import Binding
from scattercheck.oracles.dtypes import Shape
from scattercheck.runners.runner import Runner
from scattercheck.strategies.layouts import Layout


class Text(NamedTuple):
    """A call as it is to be written."""

    contract: Contract
    constants: Mapping[str, Any]
    # Classes and functions that it needs, and then the statements that make the objects that it is passed.
    helpers: tuple[str, ...] = ()
    objects: tuple[str, ...] = ()
    # Template that makes a dense tensor of its result.
    dense: str = "{}"


def literal(value: Any) -> str:
    if isinstance(value, float) and not math.isfinite(value):
        return {"nan": "np.nan", "inf": "np.inf", "-inf": "-np.inf"}[repr(value)]
    if isinstance(value, complex):
        return f"complex({literal(value.real)}, {literal(value.imag)})"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    return repr(value)


def _key_part(part: Any) -> str:
    if isinstance(part, slice):
        start, stop, step = ("" if bound is None else bound for bound in (part.start, part.stop, part.step))
        return f"{start}:{stop}:{step}".removesuffix(":" if step == "" else "")
    return "..." if part is Ellipsis else repr(part)


def spell(call: str, constants: Mapping[str, Any]) -> str:
    """The call with its constants written out."""
    spelt = {name: ", ".join(map(_key_part, v)) if name == "key" else literal(v) for name, v in constants.items()}
    return ARGUMENT.sub(lambda match: spelt.get(match[0], match[0]), call)


@cache
def _is_statement(call: str) -> bool:
    return not isinstance(ast.parse(call).body[-1], ast.Expr)


def body(text: Text) -> tuple[list[str], str]:
    """The statements of a call, and the expression for its result."""
    contract = text.contract
    lines = spell(contract.call, text.constants).splitlines()
    if contract.returns and not _is_statement(contract.call):
        return lines[:-1], text.dense.format(lines[-1])
    return lines, str(contract.writes)


def program(binding: Binding, text: Text, names: Sequence[str], words: Mapping[str, str]) -> str:
    """`words` are the mode's placeholders."""
    contract, variant = text.contract, binding.variant
    statements, result = body(text)
    if contract.writes and binding.mode.works_on_copy(variant) and not variant.isolated:
        statements.insert(0, f"{contract.writes} = {binding.runner.copy.format(contract.writes)}")
    params = ", ".join(names)
    lines = "\n".join([*statements, f"return {result}"])
    call = f"def call({params}):\n{indent(lines, '    ')}\n"
    call = "".join(f"{source}\n\n" for source in (*text.helpers, *text.objects)) + call
    if not variant.program:
        return call
    run = Template(variant.program).substitute(words, params=params)
    return f"{call}\n{run.strip().replace(',:', ':').replace(',]', ']').replace(',):', '):')}\n"


def tensor(runner: Runner, device: str, array: str, dtype: str) -> str:
    made = runner.devices[device].tensor.format(array)
    if dtype == "bfloat16" and runner.bfloat16 is not None:
        made = runner.bfloat16.tensor.format(array=array, tensor=made)
    return made


def view(runner: Runner, storage: str, shape: Shape, layout: Layout) -> str:
    made = storage + "[1:]" * layout.has_offset
    made = made if layout.order is None else runner.views["permute"].format(made, shape=layout.order)
    if layout.expanded:
        return runner.views["expand"].format(made, shape=shape)
    return f"{made}[{':, ' * layout.axis}::2]" if layout.name == "strided" else made


def to_numpy(runner: Runner, device: str, expression: str, dtype: str) -> str:
    narrow = dtype == "bfloat16" and runner.bfloat16
    return (narrow.numpy if narrow else runner.devices[device].numpy).format(expression)


def rename(source: str, name: str, to: str) -> str:
    """Rename a function of a program, but not an attribute or a word in a string."""
    return re.sub(rf'"[^"\n]*"|(?<![\w.]){name}\b', lambda match: to if match[0] == name else match[0], source)
