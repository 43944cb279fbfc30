"""The NumPy backend as a target: its documented rules, its runner, and a way to check some of its functions."""

import inspect
import sys
from pathlib import Path

import numpy_backend as nb

from scattercheck.contracts.contract import Contract
from scattercheck.engine.plan.checks import plan, shard
from scattercheck.engine.session import Session
from scattercheck.modes.variant import NOT_COMPILED, THREADS_PROGRAM, TWICE_PROGRAM, Variant
from scattercheck.oracles.rules import Condition, Index, Operation, Reducer, Rules, Vacant, Winner
from scattercheck.runners import jax, tensorflow, torch
from scattercheck.runners.runner import BFloat16, Device, Runner
from scattercheck.settings import Settings
from scattercheck.strategies.layouts import LAYOUTS
from scattercheck.target import Target

BASE = Rules(negative=Index.WRAPS, index_dtypes=("int64", "int32", "int16", "uint8")).valid(Condition.NEGATIVE_AXIS)
ELEMENTS = BASE.valid(Condition.SMALLER_INDEX, Condition.LARGER_UPDATES)
SUBSCRIPT = BASE.valid(Condition.BROADCAST_INDEX, Condition.SCALAR_UPDATES, Condition.BROADCAST_UPDATES)
SEGMENT = BASE.but(include_self=False, vacant=Vacant.ZERO)
ROW_NUMBERS = BASE.but(negative=Index.RAISES)
CLAMPED = BASE.but(negative=Index.CLAMPS, out_of_range=Index.CLAMPS)

KERNELS = {
    nb.gather: (Operation.GATHER_ELEMENTS, ELEMENTS),
    nb.take: (Operation.GATHER_SLICES, BASE),
    nb.take_out: (Operation.GATHER_SLICES, BASE),
    nb.batched_take: (Operation.GATHER_SLICES, BASE),
    nb.gather_nd: (Operation.GATHER_ND, BASE),
    nb.scatter: (Operation.SCATTER_ELEMENTS, ELEMENTS),
    nb.scatter_: (Operation.SCATTER_ELEMENTS, ELEMENTS),
    nb.scatter_add: (Operation.SCATTER_ELEMENTS, ELEMENTS.but(reducer=Reducer.ADD)),
    nb.scatter_mul: (Operation.SCATTER_ELEMENTS, ELEMENTS.but(reducer=Reducer.MUL)),
    nb.scatter_max_of_updates: (Operation.SCATTER_ELEMENTS, ELEMENTS.but(reducer=Reducer.MAX, include_self=False)),
    nb.scatter_mean: (Operation.SCATTER_ELEMENTS, ELEMENTS.but(reducer=Reducer.MEAN)),
    nb.scatter_nd_add: (Operation.SCATTER_ND, BASE.but(reducer=Reducer.ADD)),
    nb.scatter_nd_min: (Operation.SCATTER_ND, BASE.but(reducer=Reducer.MIN)),
    nb.index_add: (Operation.SCATTER_SLICES, BASE.but(reducer=Reducer.ADD)),
    nb.rows_add_: (Operation.SCATTER_SLICES, BASE.but(reducer=Reducer.ADD)),
    nb.rows_sub: (Operation.SCATTER_SLICES, BASE.but(reducer=Reducer.SUB)),
    nb.rows_div: (Operation.SCATTER_SLICES, BASE.but(reducer=Reducer.DIV)),
    nb.masked_select: (Operation.MASKED_SELECT, BASE),
    nb.masked_scatter: (Operation.MASKED_SCATTER, BASE),
    nb.masked_fill: (Operation.WHERE, BASE),
    nb.where: (Operation.WHERE, BASE),
    nb.boolean_mask: (Operation.BOOLEAN_MASK, BASE),
    nb.slice_scatter: (Operation.SLICE_SCATTER, BASE),
    nb.diagonal_scatter: (Operation.DIAGONAL_SCATTER, BASE),
    nb.getitem: (Operation.SUBSCRIPT_READ, SUBSCRIPT),
    nb.setitem: (Operation.SUBSCRIPT_WRITE, SUBSCRIPT),
    nb.segment_sum: (Operation.SEGMENT, SEGMENT.but(reducer=Reducer.ADD)),
    nb.segment_max: (Operation.SEGMENT, SEGMENT.but(reducer=Reducer.MAX, vacant=Vacant.LOWEST)),
    nb.segment_mean: (Operation.SEGMENT, SEGMENT.but(reducer=Reducer.MEAN)),
    nb.partition: (Operation.PARTITION, ROW_NUMBERS),
    nb.stitch: (Operation.STITCH, ROW_NUMBERS.but(winner=Winner.LAST)),
    nb.bag_sum: (Operation.EMBEDDING_BAG, SEGMENT.but(reducer=Reducer.ADD)),
    nb.nonzero: (Operation.NONZERO, BASE),
    nb.strided_scatter: (Operation.STRIDED_SCATTER, BASE),
    nb.read_window: (Operation.WINDOW_READ, CLAMPED),
    nb.write_window: (Operation.WINDOW_WRITE, CLAMPED),
}
_WRITES = {nb.take_out: "out", nb.scatter_: "x", nb.rows_add_: "x", nb.setitem: "x"}


def contract(function, kernel, api=None, **options):
    """For a function, named with its module, that stands in for a kernel and has the kernel's documentation."""
    operation, rules = KERNELS[kernel]
    arguments = ", ".join("np.s_[key,]" if name == "key" else name for name in inspect.signature(kernel).parameters)
    call = f"{function}({arguments})"
    return Contract(api or function, operation, call, rules, writes=_WRITES.get(kernel), **options)


def cost(framework, mode, variant=0):
    return framework.RUNNER.modes[mode][variant].cost


def _variant(name, result, price, more=""):
    return Variant(name=name, program=f"def run($params{more}):\n    return planted_modes.{result}", cost=price)


# Each mode has the cost of a real one, and a contract promises no dtype unless it says so, as most real ones do not.
_COMPILED = f'compiled(call, "{NOT_COMPILED}", $params)'
_GRAD = "grad(call, lambda result: $weights, $params%s)"
MODES = {
    "eager": (Variant(name="eager", cost=cost(torch, "eager")),),
    "graph": (_variant("traced", _COMPILED, cost(tensorflow, "graph")),),
    "session": (_variant("session", _COMPILED, cost(tensorflow, "session")),),
    "compiled": (_variant("static", _COMPILED, cost(tensorflow, "compiled")),),
    "grad": (_variant("grad", _GRAD % "", cost(torch, "grad"), "$and_weights"),),
    "compiled-grad": (_variant("static", _GRAD % ", compiled=True", cost(jax, "compiled-grad"), "$and_weights"),),
    "jvp": (_variant("jvp", "jvp(call, ($tangents), $params)", cost(torch, "jvp"), ", $tangents"),),
    "vmap": (_variant("vmap", "vmap(call, $in_axes, $params)", cost(torch, "vmap")),),
    "sequence": (
        Variant(name="default dispatch", cost=cost(torch, "sequence")),
        Variant(name="deterministic", twice=True, program=TWICE_PROGRAM, cost=cost(torch, "sequence", 1)),
        Variant(name="threads", threads=True, program=THREADS_PROGRAM, cost=cost(tensorflow, "sequence", 1)),
    ),
}
# With the cost of torch.compile, which leaves a check a handful of shapes.
COSTLY_MODES = {**MODES, "compiled": (_variant("static", _COMPILED, cost(torch, "compiled")),)}
ENVIRONMENT = {"PYTHONPATH": str(Path(__file__).parent), "OPENBLAS_NUM_THREADS": "1"}


def target(contracts, modes=MODES, **options):
    runner = Runner(
        name="planted",
        module="numpy_backend",
        imports="import ml_dtypes, numpy_backend, planted_faults, planted_modes, planted_regressions",
        devices={"cpu": Device(tensor="{}", numpy="np.asarray({})")},
        load_contracts=lambda: contracts,
        modes=modes,
        environment=ENVIRONMENT,
        bfloat16=BFloat16(
            dtype="ml_dtypes.bfloat16",
            tensor="{array}.astype(ml_dtypes.bfloat16)",
            numpy='np.asarray({}).astype("float32")',
        ),
        copy="{}.copy()",
        views={"permute": "{}.transpose{shape}", "expand": "np.broadcast_to({}, {shape})"},
        layouts=LAYOUTS,
        heap_checks=False,
        **options,
    )
    return Target("planted", runner, Path(sys.executable))


def run(planted, baseline=None, modes=("eager",), **options):
    """The result of a whole run on a target, in the default profile unless the options say otherwise."""
    settings = Settings(modes=modes, **options)
    selection = plan([planted], settings)
    keys = shard(selection, settings)
    with Session([planted], settings, baseline) as session:
        return session.result(selection, keys, session.run(keys))


def told(findings):
    """For the message of a failed assertion."""
    return "\n".join(f"{f.kind} {f.reproduced}/{f.attempts}: {f.summary}: {f.smallest[:300]}" for f in findings)
