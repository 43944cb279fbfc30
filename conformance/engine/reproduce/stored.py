"""Cases as a result or a baseline stores them: by their arrays, so that they replay whatever the strategies become."""

import ast
import re
import zlib
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from scattercheck.contracts.contract import ARGUMENTS
from scattercheck.engine.generate.cases import Cases
from scattercheck.engine.reproduce.formulas import restored, stored
from scattercheck.oracles.batch import Batch, Name
from scattercheck.oracles.dtypes import NAME, Array
from scattercheck.oracles.judge import DATA
from scattercheck.reports.witness import Inputs, Step, StoredView
from scattercheck.strategies.draw import Value
from scattercheck.strategies.handover import Handover
from scattercheck.strategies.labels import TOPICS
from scattercheck.strategies.layouts import Layout
from scattercheck.strategies.sharing import SHARED, Out
from scattercheck.strategies.sketch import Slot
from scattercheck.strategies.space import Form, Space, Style
from scattercheck.strategies.structure import Structure, build

MOST_CALLS = 512
_ARRAY_NAME = re.compile(rf"({'|'.join(ARGUMENTS)}|piece)\d*")
_WORDS = {"nan": float("nan"), "inf": float("inf"), "Ellipsis": Ellipsis}
_MAKERS: Mapping[str, Any] = {"slice": slice, "complex": complex}
# What NumPy, the oracle and the parser raise for stored inputs that make no sense.
MALFORMED = (
    ValueError,
    LookupError,
    TypeError,
    ArithmeticError,
    AttributeError,
    SyntaxError,
    RecursionError,
    zlib.error,
)


def to_step(cases: Cases, batch: Batch) -> Step:
    """`batch` is the part of the cases that is executed."""
    structure, handover = cases.structure, cases.structure.handover
    inputs = Inputs(
        arrays={name: stored(array) for name, array in batch.arrays.items()},
        constants={name: _text(value) for name, value in batch.constants.items()},
        views={name: StoredView(**asdict(view)) for name, view in structure.layouts.items()},
        mapped=dict(structure.mapped),
        examples=structure.examples,
        phase=batch.first,
        styles={name: style.value for name, style in handover.styles.items()},
        keywords=handover.keywords,
        shared=handover.shared,
        out="" if handover.out is Out.FITTING else handover.out.value,
    )
    choices = {"form": structure.form.name, "variant": structure.variant, **structure.unusual}
    return Step(choices=choices, inputs=inputs)


def from_step(space: Space, step: Step) -> Cases:
    """Raises one of MALFORMED if this version of scattercheck, or of the framework, cannot make it."""
    form = space.by_name.get(str(step.choices.get("form")))
    if form is None or step.choices.get("variant", form.variants[0]) not in form.variants:
        raise ValueError("its form or variant does not exist here")
    if step.inputs is None:
        return _drawn_again(space, step)
    inputs = step.inputs
    arrays = {name: restored(inputs.arrays[name]) for name in sorted(inputs.arrays, key=_argument_order)}
    constants = {name: _parsed(ast.parse(text, mode="eval").body, arrays) for name, text in inputs.constants.items()}
    fills = {len(array) for array in arrays.values()}
    # These names go into the source of the call.
    if not all(map(_ARRAY_NAME.fullmatch, arrays)) or not form.takes - {"out"} <= {*arrays, *constants}:
        raise ValueError("its arguments are not those of the call")
    if len(fills) != 1 or not 0 < inputs.examples <= min(fills) <= MOST_CALLS or min(fills) % inputs.examples:
        raise ValueError("its arrays do not hold a whole number of calls")
    if any(view.name not in space.layouts for view in inputs.views.values()):
        raise ValueError("it has a kind of view that does not exist here")
    choices: dict[str, Value] = {k: v for k, v in step.choices.items() if k.partition(".")[0] in TOPICS}
    choices.setdefault("variant", form.variants[0])
    index_dtypes = (NAME[a.dtype] for name, a in arrays.items() if a.dtype.kind in "iu" and not name.startswith(DATA))
    slots = {name: Slot(array.shape[1:], array.dtype) for name, array in arrays.items()}
    structure = Structure(
        choices=choices,
        options={label: ("", value) for label, value in choices.items()}
        | {"form": tuple(space.by_name), "variant": form.variants},
        form=form,
        variant=str(choices["variant"]),
        dtype=next(NAME[array.dtype] for name, array in arrays.items() if name.startswith(DATA)),
        index_dtype=next(index_dtypes, None),
        palette="distinct",
        slots=slots,
        constants=constants,
        layouts={name: Layout(**asdict(view)) for name, view in inputs.views.items()},
        mapped=inputs.mapped,
        examples=inputs.examples,
        handover=_handover(form, inputs, slots),
    )
    return Cases.of(structure, Batch(min(fills), arrays, constants, inputs.phase))


def _handover(form: Form, inputs: Inputs, slots: Mapping[str, Slot]) -> Handover:
    """The stored words only choose among those that the form offers."""
    styles = {name: Style(style) for name, style in inputs.styles.items()}
    offered = {(name, style) for name, options in form.styles for style, _ in options}
    is_shareable = not inputs.shared or (inputs.shared in form.shares and SHARED[inputs.shared].fits(slots))
    is_spelt = (form.has_keywords or not inputs.keywords) and (form.has_out or not inputs.out)
    if not (styles.items() <= offered and is_shareable and is_spelt):
        raise ValueError("it passes its arguments in a way that does not exist here")
    return Handover(styles=styles, keywords=inputs.keywords, shared=inputs.shared, out=Out(inputs.out or Out.FITTING))


def _argument_order(name: str) -> tuple[bool, bool, str]:
    """Gradients are numbered in this order, whatever that of the keys in a file."""
    return name != "x", name.startswith(DATA), name


def _drawn_again(space: Space, step: Step) -> Cases:
    """Format 1 has only the choices and the seed."""
    structure = build(space, step.choices)
    if any(structure.choices.get(label) != value for label, value in step.choices.items()):
        raise ValueError("the strategies do not make its choices")
    if step.seed < 0 or not 0 <= (step.fill or 0) < step.fills <= MOST_CALLS:
        raise ValueError("its seed or number of fills is out of range")
    return Cases(structure, step.seed, step.fills, step.fill)


def _text(value: Any) -> str:
    return f"complex({value.real!r}, {value.imag!r})" if isinstance(value, complex) else repr(value)


def _parsed(node: ast.expr, arrays: Mapping[str, Array]) -> Any:
    """Numbers, slices, the names of arrays, and lists and tuples of these. Nothing is evaluated."""
    match node:
        case ast.Constant(value=int() | float() | None as value):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_parsed(operand, arrays)
        case ast.Name(id=name) if name in arrays or name in _WORDS:
            return Name(name) if name in arrays else _WORDS[name]
        case ast.Tuple(elts=parts):
            return tuple(_parsed(part, arrays) for part in parts)
        case ast.List(elts=parts):
            return [_parsed(part, arrays) for part in parts]
        case ast.Call(func=ast.Name(id=name), args=parts, keywords=[]) if name in _MAKERS:
            return _MAKERS[name](*(_parsed(part, arrays) for part in parts))
    raise ValueError(f"{ast.unparse(node)!r:.60} is not a constant")
