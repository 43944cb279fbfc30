"""PyTorch."""

from dataclasses import replace
from functools import partial

from scattercheck.contracts.catalogue import contracts_in
from scattercheck.contracts.torch.spellings import page
from scattercheck.modes.variant import (
    NOT_COMPILED,
    NOT_IMPLEMENTED,
    TWICE_PROGRAM,
    Cost,
    Excuse,
    Variant,
)
from scattercheck.runners.passing import TORCH
from scattercheck.runners.runner import BFloat16, Device, Runner, is_before

# Two threads, whatever the machine has, so that parallel kernels run and a seed repeats.
SETUP = "torch.set_num_threads(2)"
TWO_THREADS = "two threads"

GRAD = """
def run($params$and_weights):
    $wrt = [tensor.detach().requires_grad_() for tensor in ($wrt)]
    result = %s($params)
    gradients = torch.autograd.grad(result, ($wrt), $weights, materialize_grads=True)
    return result, *(gradient.to_dense() for gradient in gradients)
"""
JVP = """
def run($params, $tangents):
    return torch.func.jvp(lambda $wrt: call($params), ($wrt), ($tangents))
"""
VMAP = "run = torch.vmap(call, in_dims=$in_axes)"

COMPILE_SETUP = f"""{SETUP}
torch._dynamo.config.cache_size_limit = torch._dynamo.config.accumulated_cache_size_limit = 10_000
torch._dynamo.config.capture_dynamic_output_shape_ops = torch._dynamo.config.capture_scalar_outputs = True"""
COMPILED = f"""
@torch.compile(fullgraph=True, dynamic=%s)
def %s($params):
    assert torch.compiler.is_compiling(), "{NOT_COMPILED}"
    return call($params)
"""
FIND_COMPILER = """
import os, shutil, sys
compiler = os.environ.get("CXX", "clang++" if sys.platform == "darwin" else "g++")
"""
NEEDS_COMPILER = f"""{FIND_COMPILER}
import subprocess
needs = f"torch.compile needs a C++ compiler, and {{compiler}}"
assert shutil.which(compiler), f"{{needs}} is not installed"
assert not subprocess.call([compiler, "-fsyntax-only", "-x", "c++", os.devnull]), f"{{needs}} does not work"
"""
# A process's first compilation costs as much as four others, in imports, pattern tables and probes of the CPU, so
# workers inherit one. A view starts no thread that a fork would lose. With a GPU it would start CUDA, which does.
WARM_UP = f"""{FIND_COMPILER}
import torch._dynamo, torch._inductor.compile_fx
if shutil.which(compiler) and not torch.cuda.device_count():
    torch.compile(lambda tensor: tensor.view(1, 1))(torch.empty(1))
"""
KERNELS = (
    NOT_IMPLEMENTED,
    Excuse("no kernel for the dtype", r"not implemented for '?\w+'?"),
    Excuse("the wider unsigned dtypes have limited support", "Promotion for uint16, uint32, uint64 types is not supp"),
)
DERIVATIVES = (
    *KERNELS,
    Excuse("the operator has no derivative", r"derivative for .* is not implemented"),
    Excuse("no derivative for complex dtypes", "does not support automatic differentiation for outputs with complex"),
)
# Without fullgraph, Dynamo would leave such a call to eager execution.
GRAPH_BREAK = Excuse("Dynamo cannot trace the call", "^Unsupported")
NOT_MAPPED = (
    Excuse("vmap has no rule for the operator", "Batching rule not implemented|does not yet have a batching rule"),
    Excuse(
        "vmap cannot make a shape that depends on mapped data",
        # An empty mapped mask gets past the check that says so, and is then refused for its extra axis.
        r"vmap: .*We (cannot|do not) support|The shape of the mask \[[\d, ]*\b0\b[\d, ]*\] at index",
    ),
    Excuse("vmap cannot make a shape that depends on mapped data", "^IndexError: Dimension out of range", "mask"),
)
NOT_DETERMINISTIC = Excuse("no deterministic kernel", "does not have a deterministic implementation")


def _compiled(name: str, program: str, shape: float, excuses: tuple[Excuse, ...]) -> Variant:
    return Variant(
        name=name,
        excuses=(*excuses, GRAPH_BREAK),
        program=program,
        setup=COMPILE_SETUP,
        setting=TWO_THREADS,
        cost=Cost(0.1, shape),
        # Older versions of Dynamo import the module of each function that they inline.
        needs_file=True,
        requires=NEEDS_COMPILER,
    )


def _with_one_thread(first: Variant, *others: Variant) -> tuple[Variant, ...]:
    """Some kernels have a path for it, and only with it does Inductor generate its own code for a summing scatter."""
    return first, *others, first.under("one thread", first.setup.replace(SETUP, "torch.set_num_threads(1)"))


EAGER = Variant(name="eager", setup=SETUP, setting=TWO_THREADS, cost=Cost(0.012), excuses=KERNELS)

RUNNER = Runner(
    name="torch",
    module="torch",
    imports="import torch",
    load_contracts=partial(contracts_in, "scattercheck.contracts.torch"),
    devices={
        "cpu": Device(tensor="torch.from_numpy({})", numpy="{}.numpy(force=True)"),
        "cuda": Device(
            tensor="torch.from_numpy({}).cuda()",
            numpy="{}.numpy(force=True)",
            health='assert torch.cuda.is_available(), "torch.cuda.is_available() is False"',
            environment={"CUBLAS_WORKSPACE_CONFIG": ":4096:8"},
        ),
    },
    bfloat16=BFloat16(dtype="torch.bfloat16", tensor="{tensor}.bfloat16()", numpy="{}.float().numpy(force=True)"),
    modes={
        "eager": _with_one_thread(EAGER),
        "grad": _with_one_thread(
            replace(EAGER, name="grad", program=GRAD % "call", cost=Cost(0.08), excuses=DERIVATIVES)
        ),
        "jvp": (Variant(name="jvp", program=JVP, setup=SETUP, cost=Cost(0.15), excuses=DERIVATIVES),),
        "vmap": (Variant(name="vmap", program=VMAP, setup=SETUP, cost=Cost(0.1), excuses=(*KERNELS, *NOT_MAPPED)),),
        "compiled": _with_one_thread(
            _compiled("static", COMPILED % (False, "run"), 500, KERNELS),
            _compiled("dynamic", COMPILED % (True, "run"), 600, KERNELS),
        ),
        "compiled-grad": _with_one_thread(
            _compiled("static", COMPILED % (False, "compiled") + GRAD % "compiled", 900, DERIVATIVES),
            _compiled("dynamic", COMPILED % (True, "compiled") + GRAD % "compiled", 1200, DERIVATIVES),
        ),
        "sequence": (
            Variant(name="default dispatch", setup=SETUP, cost=EAGER.cost, excuses=KERNELS),
            Variant(
                name="deterministic",
                twice=True,
                program=TWICE_PROGRAM,
                setup=f"{SETUP}\ntorch.use_deterministic_algorithms(True)",
                cost=Cost(0.03),
                excuses=(*KERNELS, NOT_DETERMINISTIC),
            ),
        ),
    },
    preload={
        "grad": "import torch.fx.experimental.symbolic_shapes",
        "jvp": "import torch._dynamo",
        "compiled": WARM_UP,
        "compiled-grad": WARM_UP,
        "sequence": "import torch._dynamo, torch._inductor.config",
    },
    environment={"OMP_WAIT_POLICY": "PASSIVE", "TORCHINDUCTOR_COMPILE_THREADS": "1"},
    empty="{}.clone()",
    copy="{}.clone()",
    views={"permute": "{}.permute{shape}", "expand": "{}.expand{shape}"},
    layouts=("transposed", "strided", "offset", "expanded", "transposed and expanded"),
    poisons="device-side assert|CUDA error",
    remedy="Install a torch build that imports in that interpreter, with NumPy beside it (numpy<2 before torch 2.3).",
    passing=TORCH,
    documentation=page,
    tested="2.16.0",
    requirements=lambda version: (
        f"torch=={version}",
        "numpy<2" if is_before(version, "2.5") else "numpy",
        "setuptools",
    ),
    namespaces=("torch", "torch.Tensor"),
)
