"""JAX."""

from dataclasses import replace
from functools import partial

from scattercheck.contracts.catalogue import contracts_in
from scattercheck.modes import MODES
from scattercheck.modes.variant import (
    NOT_COMPILED,
    NOT_IMPLEMENTED,
    Cost,
    Excuse,
    Variant,
)
from scattercheck.runners.passing import JAX
from scattercheck.runners.runner import BFloat16, Device, Runner

X64 = 'jax.config.update("jax_enable_x64", %s)'
# Without x64, which is the default, JAX narrows arrays of these.
WIDE = ("float64", "int64", "uint64", "complex128")

# Most primitives are compiled for the same shapes in many workers. The folder is in the run's scratch space.
SHARED_CACHE = """
jax.config.update("jax_compilation_cache_dir", "compiled")
jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
"""

JIT = f"""
@jax.jit
def %s($params):
    assert all(isinstance(array, jax.core.Tracer) for array in ($params,)), "{NOT_COMPILED}"
    return call($params)
"""
# JAX's convention for complex numbers is the conjugate of PyTorch's.
GRAD = """
def run($params$and_weights):
    result, pull_back = jax.vjp(lambda $wrt: %s($params), $wrt)
    return result, *(gradient.conj() for gradient in pull_back($weights.conj()))
"""
JVP = """
def run($params, $tangents):
    return jax.jvp(lambda $wrt: call($params), ($wrt), ($tangents))
"""
VMAP = "run = jax.vmap(call, in_axes=$in_axes)"
TRACED = (
    NOT_IMPLEMENTED,
    Excuse(
        "a shape cannot depend on traced values",
        "^(ConcretizationType|NonConcreteBooleanIndex|TracerBoolConversion)Error",
    ),
)
NARROW_INTEGERS = Excuse(
    "without x64 a Python integer must fit int32",
    "^OverflowError: (Python int .* too large to convert|An overflow was encountered while parsing an argument)",
)


def _either_width(variant: Variant) -> tuple[Variant, Variant]:
    narrow = replace(variant, lacks=WIDE, excuses=(*variant.excuses, NARROW_INTEGERS))
    return replace(variant, setup=X64 % True, setting="x64 on"), narrow.under("x64 off", X64 % False)


def _documentation(api: str) -> str:
    subscript = api.startswith(("jax.Array.at.", "jax.Array.__"))
    return f"https://docs.jax.dev/en/latest/_autosummary/{'jax.numpy.ndarray.at' if subscript else api}.html"


RUNNER = Runner(
    name="jax",
    module="jax",
    imports="import jax",
    shortcuts=dict.fromkeys(MODES, SHARED_CACHE),
    load_contracts=partial(contracts_in, "scattercheck.contracts.jax"),
    devices={
        "cpu": Device(tensor="jax.device_put({})", numpy="np.asarray({})", environment={"JAX_PLATFORMS": "cpu"}),
        "cuda": Device(
            tensor="jax.device_put({})",
            numpy="np.asarray({})",
            health='assert jax.default_backend() == "gpu", "JAX finds no GPU"',
            environment={"XLA_PYTHON_CLIENT_PREALLOCATE": "false"},
        ),
    },
    bfloat16=BFloat16(
        dtype="jax.numpy.bfloat16",
        tensor="jax.device_put({array}.astype(jax.numpy.bfloat16))",
        numpy='np.asarray({}).astype("float32")',
    ),
    modes={
        "eager": _either_width(Variant(name="eager", cost=Cost(0.3, 25))),
        "compiled": _either_width(Variant(name="jit", program=JIT % "run", cost=Cost(0.15, 40), excuses=TRACED)),
        "grad": _either_width(Variant(name="grad", program=GRAD % "call", cost=Cost(2, 200))),
        "compiled-grad": _either_width(
            Variant(name="jit", program=JIT % "compiled" + GRAD % "compiled", cost=Cost(1, 120), excuses=TRACED),
        ),
        "jvp": _either_width(Variant(name="jvp", program=JVP, cost=Cost(2, 150))),
        "vmap": _either_width(Variant(name="vmap", program=VMAP, cost=Cost(2, 120), excuses=TRACED)),
        "sequence": _either_width(Variant(name="default dispatch", cost=Cost(0.3, 50))),
    },
    poisons="CUDA_ERROR",
    remedy="Install jax and jaxlib of matching versions in that interpreter.",
    passing=JAX,
    documentation=_documentation,
    tested="0.10.2",
    requirements=lambda version: (f"jax=={version}",),
    python=">=3.11",
    namespaces=("jax.numpy", "jax.lax", "jax.ops"),
)
