"""The porting table and `scattercheck port`, neither of which needs a framework."""

import subprocess
import sys
from itertools import permutations

import pytest

from scattercheck.cli import main
from scattercheck.contracts.contract import Contract
from scattercheck.contracts.meaning import core, same_meaning
from scattercheck.oracles.rules import Condition, Index, Operation, Reducer, Rules
from scattercheck.porting.adaptation import adapt
from scattercheck.porting.differences import differences
from scattercheck.porting.ports import all_ports, routes
from scattercheck.runners.registry import runners

PAIRS = list(permutations(("torch", "tensorflow", "mindspore"), 2))


def forms_of(framework):
    return [form for forms in runners()[framework].contracts.values() for form in forms if not form.recipe]


def ports(api, to):
    return [port for port in all_ports() if (port.api, port.to_framework) == (api, to)]


@pytest.mark.parametrize(("origin", "to"), PAIRS)
def test_every_operation_and_reducer_has_a_route(origin, to):
    forms = forms_of(origin)
    assert {core(form) for form in forms} == {core(form) for form in forms if routes(form, to)}


@pytest.mark.parametrize(("origin", "to"), PAIRS)
def test_every_api_is_in_the_table(origin, to):
    listed = {port.api for port in all_ports() if (port.framework, port.to_framework) == (origin, to)}
    assert listed == {form.api for form in forms_of(origin)}


def test_every_recipe_is_on_some_route():
    used = {route.contract for origin, to in PAIRS for form in forms_of(origin) for route in routes(form, to)}
    recipes = [form for runner in runners().values() for forms in runner.contracts.values() for form in forms]
    assert [(form.api, form.form) for form in recipes if form.recipe and form not in used] == []


@pytest.mark.parametrize(
    ("api", "to", "written"),
    [
        ("mindspore.ops.tensor_scatter_add", "torch", "accumulate=True"),
        ("torch.masked_scatter", "mindspore", "broadcast_to"),
        ("torch.scatter_add", "mindspore", "updates[tuple(map(slice, index.shape))]"),
        ("tf.compat.v1.scatter_mul", "torch", '"prod"'),
        ("torch.masked_scatter", "tensorflow", "tf.tensor_scatter_nd_update"),
        ("torch.scatter", "tensorflow", "tf.tensor_scatter_nd_update"),
    ],
)
def test_a_recipe_is_offered(api, to, written):
    assert any(port.recipe and written in port.to_call for port in ports(api, to))


def test_no_recipe_is_offered_where_an_api_matches():
    (port,) = ports("mindspore.ops.tensor_scatter_add", "tensorflow")[:1]
    assert (port.to_api, port.recipe) == ("tf.tensor_scatter_nd_add", False)


@pytest.mark.parametrize(
    ("api", "to", "friend"),
    [
        ("torch.scatter_add", "mindspore", "mindspore.ops.scatter_add"),
        ("torch.scatter_add", "tensorflow", "tf.compat.v1.scatter_add"),
        ("torch.gather", "tensorflow", "tf.gather"),
        ("torch.index_add", "mindspore", "updates its input in place"),
        ("torch.select", "jax", "jax.lax.select"),
        ("tf.compat.v1.scatter_mul", "mindspore", "mindspore.Tensor.scatter_mul"),
        ("mindspore.ops.tensor_scatter_add", "torch", "torch.index_add"),
        ("mindspore.ops.tensor_scatter_add", "torch", "x[i] += v"),
    ],
)
def test_false_friends(api, to, friend):
    assert friend in " ".join(ports(api, to)[0].false_friends)


def test_a_true_friend_is_not_called_false():
    assert "mint.gather" not in " ".join(ports("torch.gather", "mindspore")[0].false_friends)


def slices(call, **rules):
    return Contract("a.f", Operation.SCATTER_SLICES, call, Rules(**rules))


def test_an_argument_that_the_original_lacks_is_filled_in():
    found = adapt(slices("f(x, index, updates)"), slices("g(x, index, updates, axis=axis)"))
    assert (found.call, found.steps) == ("g(x, index, updates, axis=0)", ())


def test_an_argument_that_the_port_lacks_becomes_a_step():
    (step,) = adapt(slices("f(x, axis, index, updates)"), slices("g(x, index, updates)")).steps
    assert "axis 0 only" in step


@pytest.mark.parametrize(
    "other", [{"reducer": Reducer.MUL}, {"buffered": True}, {"include_self": False}, {"flat": True}]
)
def test_another_meaning_is_no_route(other):
    call = "f(x, index, updates)"
    original, port = slices(call, reducer=Reducer.ADD), slices(call, **{"reducer": Reducer.ADD, **other})
    assert adapt(original, port) is None
    assert not same_meaning(original, port)


def test_differences_are_what_a_working_program_could_meet():
    lenient = Rules(negative=Index.WRAPS).valid(Condition.BROADCAST_UPDATES)
    wide, narrow = (
        Contract("a.f", Operation.SCATTER_SLICES, "f(x, index, updates)", rules) for rules in (lenient, Rules())
    )
    assert [difference.text for difference in differences(wide, narrow)] == [
        "Valid in the original, but refused here: broadcast updates.",
        "A negative index wraps around in the original, and is left open here.",
    ]
    assert differences(narrow, wide) == []


def test_the_command_imports_nothing_heavy():
    script = (
        "import sys; from scattercheck.cli import main\n"
        "code = main(['port', 'torch.scatter_add', '--to', 'mindspore'])\n"
        "print(code, sorted({'numpy', 'hypothesis', 'torch', 'scattercheck.engine'} & set(sys.modules)))"
    )
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "tensor_scatter_elements" in output
    assert "False friends" in output
    assert output.endswith("0 []\n")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["torch.scater_add", "--to", "mindspore"], "The nearest are torch.scatter_add"),
        (["masked_scatter"], "torch.masked_scatter"),
        (["?", "--to", "torch"], "scattercheck list"),
        (["torch.gather", "--to", "keras"], "--to takes tensorflow, mindspore, jax"),
        (["torch.gather", "--to", "torch"], "is an API of torch"),
    ],
)
def test_bad_usage_is_a_clear_error(arguments, said, capsys):
    assert main(["port", *arguments]) == 2
    assert said in capsys.readouterr().err
