"""MindSpore."""

from dataclasses import replace
from functools import partial

from scattercheck.contracts.catalogue import contracts_in
from scattercheck.contracts.contract import Holder
from scattercheck.modes.variant import (
    NOT_COMPILED,
    NOT_IMPLEMENTED,
    THREADS_PROGRAM,
    Cost,
    Excuse,
    Variant,
)
from scattercheck.runners.passing import MINDSPORE
from scattercheck.runners.runner import BFloat16, Device, Runner

# Dispatch is asynchronous by default, so that an error may surface in a later call. Only the single-threaded
# calls of `sequence` keep that.
BLOCKING = "mindspore.runtime.launch_blocking()"
# Idle kernel threads spin, which takes a fifth of the time. `sequence` and the first variant of `eager` keep them.
ONE_THREAD = "mindspore.device_context.cpu.op_tuning.threads_num(1)"

# A tensor argument is a constant to the interpreter, and a variable in a graph.
# `fullgraph` turns what the compiler cannot capture into an error, where it would otherwise hand it back to Python.
GRAPH = f"""
@mindspore.jit(fullgraph=True)
def run($params):
    assert not mindspore.ops.isconstant([$params][0]), "{NOT_COMPILED}"
    return call($params)
"""
GRAD = """
def run($params$and_weights):
    result, pull_back = mindspore.vjp(lambda $wrt: call($params), $wrt)
    return result, *pull_back($weights)
"""
# mindspore.jvp compiles anew on each call, and refuses a tuple of one tangent.
JVP = """
def run($params, $tangents):
    def partial($wrt):
        return call($params)

    tangents = ($tangents)
    return mindspore.jvp(partial, ($wrt), tangents if len(tangents) > 1 else tangents[0])
"""
VMAP = "run = mindspore.vmap(call, in_axes=$in_axes)"
# The graph runtime sleeps this many milliseconds before it reports an error of a kernel.
KERNEL_ERROR = 3000
TENSOR = (Holder.TENSOR,)

KERNELS = (
    NOT_IMPLEMENTED,
    Excuse(
        "no kernel for the dtype or device",
        r"The kernel \w+ unregistered|[Uu]nsupported op|not implemented|does not support this kernel data type"
        r"|Unsupported data type",
    ),
    Excuse(
        "the method has no dispatch for the device", r"should not come here for \w+ method|no branch to go function"
    ),
    Excuse("the in-place kernel takes no view", "does not support view input"),
)
DERIVATIVES = (
    *KERNELS,
    Excuse("the operator has no derivative", "bprop not defined"),
    Excuse("no derivative for complex dtypes", "not supported for gradient|gradient not support for complex"),
)
# mindspore.jvp differentiates twice.
DYNAMIC_SHAPE = Excuse("jvp needs a shape that does not depend on the data", "sense must not be dynamic shape")
NOT_MAPPED = (
    Excuse("BroadcastTo takes at most 8 axes, the mapped one included", "'BroadcastTo'.* must be at most 8"),
    Excuse(
        "the vmap rule cannot map this argument",
        "vmap currently not support|For operator NonZero, all axis should be none|The (source axis|batch dimension) of",
    ),
)
# The memory pool grows by whole blocks, so it reaches the worker's limit before its tensors do.
POOL_FULL = Excuse(
    "the worker's memory limit refused a block for a tensor of under 1 GB",
    r"Memory isn't enough and alloc failed.* alloc size: \d{1,9}B",
)
# A lock promises that no update is lost, not that PyNative takes calls from any thread. Its errors there vary.
NOT_THREAD_SAFE = Excuse("PyNative does not promise to take calls from several threads", "")
EAGER = Variant(name="eager", setup=BLOCKING, setting="default threads", cost=Cost(0.12), excuses=KERNELS)

# On NumPy 2 only some calls fail, so the version is the one reliable sign.
HEALTH = """
assert np.lib.NumpyVersion(np.__version__) < "2.0.0", f"MindSpore is built for NumPy 1, not {np.__version__}"
"""


def documentation(api: str) -> str:
    namespace = api.removeprefix("mindspore.").partition(".")[0]
    folder = "mindspore/Tensor" if namespace == "Tensor" else namespace
    return f"https://www.mindspore.cn/docs/en/master/api_python/{folder}/{api}.html"


RUNNER = Runner(
    name="mindspore",
    module="mindspore",
    imports="import mindspore\nimport mindspore.numpy",
    load_contracts=partial(contracts_in, "scattercheck.contracts.mindspore"),
    devices={
        "cpu": Device(tensor="mindspore.Tensor({})", numpy="{}.asnumpy()", environment={"DEVICE_TARGET": "CPU"}),
        "cuda": Device(
            tensor="mindspore.Tensor({})",
            numpy="{}.asnumpy()",
            health='assert mindspore.get_context("device_target") == "GPU", "this MindSpore build finds no GPU"',
        ),
    },
    bfloat16=BFloat16(
        dtype="mindspore.bfloat16",
        tensor="mindspore.Tensor({array}, mindspore.bfloat16)",
        numpy='{}.asnumpy().astype("float32")',
    ),
    modes={
        "eager": (EAGER, replace(EAGER.under("one thread", f"{BLOCKING}\n{ONE_THREAD}"), cost=Cost(0.1))),
        "graph": (
            Variant(
                name="jit",
                program=GRAPH,
                setup=BLOCKING,
                cost=Cost(1, 12, error=KERNEL_ERROR),
                excuses=KERNELS,
                # By default `x[key] = value` rebinds the name in a graph.
                functional=True,
                needs_file=True,
                fragile=True,
            ),
        ),
        "grad": (
            Variant(name="grad", program=GRAD, setup=BLOCKING, cost=Cost(1), excuses=DERIVATIVES, holders=TENSOR),
        ),
        "jvp": (
            Variant(
                name="jvp",
                program=JVP,
                setup=BLOCKING,
                cost=Cost(50, error=KERNEL_ERROR),
                excuses=(*DERIVATIVES, DYNAMIC_SHAPE),
                holders=TENSOR,
                needs_file=True,
            ),
        ),
        "vmap": (
            Variant(
                name="vmap",
                program=VMAP,
                setup=BLOCKING,
                cost=Cost(1, 130, error=KERNEL_ERROR),
                excuses=(*KERNELS, *NOT_MAPPED, POOL_FULL),
                holders=TENSOR,
                needs_file=True,
                fragile=True,
            ),
        ),
        "sequence": (
            Variant(name="default dispatch", cost=Cost(0.4), excuses=KERNELS),
            Variant(
                name="threads",
                threads=True,
                program=THREADS_PROGRAM,
                setup=BLOCKING,
                cost=Cost(8),
                excuses=(NOT_THREAD_SAFE,),
            ),
        ),
    },
    shortcuts=dict.fromkeys(("grad", "graph", "jvp", "vmap"), ONE_THREAD),
    # The default dispatch goes on working after a call, and `sequence` must not disturb that.
    spins=("eager", "grad", "graph", "jvp", "vmap"),
    environment={"GLOG_v": "3"},
    variable="mindspore.Parameter({})",
    # Tensor.copy divides by one, which loses denormals in a graph, and Tensor.clone has no CPU kernel.
    copy="mindspore.ops.deepcopy({})",
    views={"permute": "{}.permute{shape}", "expand": "{}.broadcast_to({shape})"},
    layouts=("transposed", "strided", "offset", "expanded"),
    heap_checks=False,
    health=HEALTH,
    remedy='MindSpore needs NumPy 1 and Python 3.12 or older: run pip install "numpy<2" there, '
    "or let scattercheck manage an environment with --target mindspore==VERSION.",
    passing=MINDSPORE,
    documentation=documentation,
    tested="2.10.0",
    requirements=lambda version: (f"mindspore=={version}", "numpy<2"),
    python=">=3.10,<3.13",
    namespaces=("mindspore.ops", "mindspore.Tensor", "mindspore.mint", "mindspore.numpy"),
)
