"""JAX."""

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

# Without x64, JAX narrows 64-bit arrays.
IMPORTS = 'import jax\n\njax.config.update("jax_enable_x64", True)'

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
def run($params, weights):
    result, pull_back = jax.vjp(lambda $wrt: %s($params), $wrt)
    return result, *(gradient.conj() for gradient in pull_back(weights.conj()))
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


def _documentation(api: str) -> str:
    subscript = api.startswith(("jax.Array.at.", "jax.Array.__"))
    return f"https://docs.jax.dev/en/latest/_autosummary/{'jax.numpy.ndarray.at' if subscript else api}.html"


RUNNER = Runner(
    name="jax",
    module="jax",
    imports=IMPORTS,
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
        "eager": (Variant(name="eager", cost=Cost(0.3, 25)),),
        "compiled": (Variant(name="jit", program=JIT % "run", cost=Cost(0.15, 40), excuses=TRACED),),
        "grad": (Variant(name="grad", program=GRAD % "call", cost=Cost(2, 200)),),
        "compiled-grad": (
            Variant(name="jit", program=JIT % "compiled" + GRAD % "compiled", cost=Cost(1, 120), excuses=TRACED),
        ),
        "jvp": (Variant(name="jvp", program=JVP, cost=Cost(2, 150)),),
        "vmap": (Variant(name="vmap", program=VMAP, cost=Cost(2, 120), excuses=TRACED),),
        "sequence": (Variant(name="default dispatch", cost=Cost(0.3, 50)),),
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
