"""TensorFlow."""

from functools import partial

from scattercheck.contracts.catalogue import contracts_in
from scattercheck.contracts.contract import Holder
from scattercheck.modes.variant import (
    NOT_COMPILED,
    NOT_IMPLEMENTED,
    THREADS_PROGRAM,
    TWICE_PROGRAM,
    Cost,
    Excuse,
    Variant,
)
from scattercheck.runners.passing import TENSORFLOW
from scattercheck.runners.runner import BFloat16, Device, Runner, is_before

FUNCTION = f"""
@tf.function(autograph=False%s)
def %s($params):
    assert not tf.executing_eagerly(), "{NOT_COMPILED}"
    return call($params)
"""
UNKNOWN_SHAPES = (
    FUNCTION % ("", "traced")
    + """
def run($params):
    specs = [t if isinstance(t, tf.Variable) else tf.TensorSpec([None] * t.shape.rank, t.dtype) for t in ($params,)]
    return traced.get_concrete_function(*specs)($params)
"""
)
SESSION = """
def run($params):
    arrays = [tensor.numpy() for tensor in ($params,)]
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        $params, = map(tf.constant, arrays)
        %s
        result = session.run(result)
    return tf.constant(result)
"""
ON_CONSTANTS = "result = call($params)"
ON_VARIABLE = """x = tf.compat.v1.Variable(x, use_resource=%s)
        session.run(x.initializer)
        result = call($params)
        if result is x:  # The op has no output to fetch, so run it before the variable is read.
            session.run(session.graph.get_operations()[-1])"""
GRAD = """
def run($params$and_weights):
    with tf.GradientTape() as tape:
        tape.watch([$wrt])
        result = %s($params)
    gradients = tape.gradient(result, [$wrt], $weights, unconnected_gradients="zero")
    return result, *map(tf.convert_to_tensor, gradients)
"""
JVP = """
def run($params, $tangents):
    with tf.autodiff.ForwardAccumulator([$wrt], [$tangents]) as accumulator:
        result = call($params)
    return result, tf.convert_to_tensor(accumulator.jvp(result, unconnected_gradients="zero"))
"""
# vectorized_map traces its function on every eager call. Inside a tf.function it does so once for each shape.
VMAP = """
@tf.function(autograph=False)
def run(*tensors):
    axes = $in_axes
    mapped = {n: tf.experimental.numpy.moveaxis(tensors[n], a, 0) for n, a in enumerate(axes) if a is not None}
    return tf.vectorized_map(lambda one: call(*(one.get(n, t) for n, t in enumerate(tensors))), mapped, warn=False)
"""
XLA = ", jit_compile=True"
TENSOR = (Holder.TENSOR,)

KERNELS = (
    NOT_IMPLEMENTED,
    Excuse(
        "no kernel for the dtype or device",
        r"Could not find device for node|No OpKernel was registered|No registered '\w+' OpKernel"
        r"|not in (the )?list of allowed values",
    ),
    Excuse("the kernel says that it is not implemented", "^UnimplementedError"),
    Excuse("the index dtype is too narrow for the tensor", r"too large for \w+ indexing"),
)
# The page of vectorized_map rules this out for intermediate tensors too, such as the ids that each shard gets.
RAGGED = Excuse("a shape cannot depend on the example", "Incompatible shapes during merge")
NO_DERIVATIVE = Excuse("the operator has no derivative", "^LookupError: .*([Nn]o gradient|gradient registry)")
XLA_LIMITS = (
    Excuse("XLA has no kernel", "Detected unsupported operations"),
    Excuse("XLA has no bad_indices_policy", "bad_indices_policy is not supported"),
)
DERIVATIVES = (*KERNELS, NO_DERIVATIVE)
EAGER = Variant(name="eager", setting="two threads", cost=Cost(0.06, view=0.15), excuses=KERNELS)
# It takes precedence over TF_NUM_INTRAOP_THREADS.
ONE_THREAD = "tf.config.threading.set_intra_op_parallelism_threads(1)"


def _session(name: str, build: str, cost: float, *holders: Holder) -> Variant:
    return Variant(name=name, program=SESSION % build, cost=Cost(cost), excuses=KERNELS, holders=holders, isolated=True)


def _documentation(api: str) -> str:
    page, _, method = api.partition(".Variable.") if ".Variable." in api else api.partition(".Tensor.")
    page = api.rpartition(".")[0] if method else page
    return f"https://www.tensorflow.org/api_docs/python/{page.replace('.', '/')}" + (f"#{method}" if method else "")


RUNNER = Runner(
    name="tensorflow",
    module="tensorflow",
    imports="import tensorflow as tf",
    load_contracts=partial(contracts_in, "scattercheck.contracts.tensorflow"),
    devices={
        "cpu": Device(tensor="tf.constant({})", numpy="{}.numpy()", environment={"CUDA_VISIBLE_DEVICES": "-1"}),
        "cuda": Device(
            tensor="tf.identity(tf.constant({}))",
            numpy="{}.numpy()",
            health='assert tf.config.list_physical_devices("GPU"), "TensorFlow lists no GPU"',
            environment={"TF_FORCE_GPU_ALLOW_GROWTH": "true"},
        ),
    },
    bfloat16=BFloat16(
        dtype="tf.bfloat16",
        tensor="tf.constant({array}.astype(tf.bfloat16.as_numpy_dtype))",
        numpy='{}.numpy().astype("float32")',
    ),
    modes={
        "eager": (EAGER, EAGER.under("one thread", ONE_THREAD)),
        "session": (
            _session("constants", ON_CONSTANTS, 2, Holder.TENSOR),
            _session("ref variable", ON_VARIABLE % False, 5, Holder.REF, Holder.VARIABLE_OR_REF),
            _session("resource variable", ON_VARIABLE % True, 5, Holder.VARIABLE, Holder.VARIABLE_OR_REF),
        ),
        "graph": (
            Variant(name="known shapes", program=FUNCTION % ("", "run"), cost=Cost(0.25, 2), excuses=KERNELS),
            Variant(name="unknown shapes", program=UNKNOWN_SHAPES, cost=Cost(0.3, 1), excuses=KERNELS),
        ),
        "compiled": (
            Variant(name="xla", program=FUNCTION % (XLA, "run"), cost=Cost(0.25, 32), excuses=(*KERNELS, *XLA_LIMITS)),
        ),
        "grad": (Variant(name="grad", program=GRAD % "call", cost=Cost(0.25), excuses=DERIVATIVES),),
        "compiled-grad": (
            Variant(
                name="xla",
                program=FUNCTION % (XLA, "compiled") + GRAD % "compiled",
                cost=Cost(0.5, 60),
                excuses=(*DERIVATIVES, *XLA_LIMITS),
            ),
        ),
        "jvp": (Variant(name="jvp", program=JVP, cost=Cost(0.7, 12), excuses=DERIVATIVES, holders=TENSOR),),
        "vmap": (Variant(name="vmap", program=VMAP, cost=Cost(0.3, 22), excuses=(*KERNELS, RAGGED), holders=TENSOR),),
        "sequence": (
            Variant(name="default dispatch", cost=Cost(0.07), excuses=KERNELS),
            Variant(name="threads", threads=True, program=THREADS_PROGRAM, cost=Cost(3), excuses=KERNELS),
            Variant(
                name="deterministic",
                twice=True,
                program=TWICE_PROGRAM,
                setup="tf.config.experimental.enable_op_determinism()",
                cost=Cost(0.12),
                excuses=KERNELS,
            ),
        ),
    },
    environment={"TF_CPP_MIN_LOG_LEVEL": "2", "TF_NUM_INTRAOP_THREADS": "2", "TF_NUM_INTEROP_THREADS": "2"},
    empty="tf.zeros_like({})",
    variable="tf.Variable({})",
    layouts=("offset",),
    poisons="CUDA_ERROR",
    remedy=(
        "TensorFlow 2.22 crashes on NumPy 1, and TensorFlow 2.17 and older need it: install the NumPy that fits, "
        "or leave out the path and let scattercheck manage an environment with --target tensorflow==VERSION."
    ),
    passing=TENSORFLOW,
    documentation=_documentation,
    tested="2.22.1",
    requirements=lambda version: (
        f"tensorflow-cpu=={version}",
        "numpy<2" if is_before(version, "2.18") else "numpy>=2",
    ),
    namespaces=(
        "tf",
        "tf.math",
        "tf.sparse",
        "tf.nn",
        "tf.compat.v1",
        "tf.Variable",
        "tf.raw_ops",
        "tf.experimental.numpy",
    ),
)
