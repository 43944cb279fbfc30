"""Each contract against the signature of the installed API."""

from fnmatch import fnmatchcase

import pytest

from scattercheck.cli import main
from scattercheck.contracts.contract import Contract
from scattercheck.contracts.parameters import SIGNATURE, Parameters, exercised, parameters_of
from scattercheck.engine.session import Session
from scattercheck.oracles.rules import Operation, Rules
from scattercheck.settings import Settings
from scattercheck.uncovered import parameter_use


def edits(table, use):
    """The lines to add to a table of reasons, and to remove from it."""
    lines = [
        f'add:    ("{api}", "{name}"): "WHY",'
        for (api, name), is_exercised in use.items()
        if not is_exercised and not table.entry(api, name)
    ]
    for (glob, name), reason in table.reasons.items():
        named = {api: used for (api, other), used in use.items() if other == name and fnmatchcase(api, glob)}
        if not named or any(named.values()) or not reason:
            why = "no reason" if not reason else "exercised" if named else "gone"
            lines.append(f'remove: ("{glob}", "{name}")  # {why}')
            lines += [f'add:    ("{api}", "{name}"): "{reason}",' for api, used in named.items() if not used]
    return lines


@pytest.mark.parametrize("framework", ["torch", "tensorflow", "mindspore", "jax"])
def test_every_parameter_is_exercised_or_has_a_reason(target, framework):
    with Session([target(framework)], Settings(modes=("eager",))) as session:
        (started,) = session.started.values()
        use = parameter_use(started)
    # An API that cannot be found has no parameters to show, and must not pass for that.
    apis = [api for api, forms in started.runner.contracts.items() if not forms[0].recipe]
    use = {(api, SIGNATURE): False for api in apis} | use
    if lines := edits(parameters_of(framework), use):
        advice = f"Add forms, or change the reasons in conformance/contracts/{framework}/parameters.py:"
        pytest.fail("\n".join([advice, *lines]), pytrace=False)


def test_list_shows_the_parameters_with_their_reasons(target, capsys):
    assert main(["list", "--uncovered", "--target", f"jax@{target('jax').python}", "--api", "jax.numpy.place"]) == 0
    *_, title, _, row = capsys.readouterr().out.splitlines()
    assert title.endswith("1 parameter that no form exercises")
    assert row.split(maxsplit=2) == ["jax.numpy.place", "inplace", parameters_of("jax").reasons["jax.*", "inplace"]]


@pytest.mark.parametrize(
    ("calls", "signatures", "left"),
    [
        (["m.f(x, index)"], [["a, i, mode=None, *, out=None"]], {"mode", "out"}),
        (["m.f(x, 0, keep=False)"], [["a, i, keep=True"]], {"i", "keep"}),
        (["m.f(x)", "m.f(x, mode='clip', wrap=False)"], [["a, mode=None, wrap=False"]], {"wrap"}),
        (["x.f(index, mode='clip')", "x.f(index, mode='wrap')"], [["indices, mode='clip'", "index"]], {"index"}),
        (["m.f()(x, index)"], [["lock=False"], ["a, i, offset=0"]], {"lock", "offset"}),
        (["n = m.g(x, axis)\nm.f(x, n)"], [["a, *rest, axis=0"]], {"axis"}),
        (["m.f(x)", "m.f(x, gone=1)"], [["a"]], {SIGNATURE}),
        (["m.f(x)", "m.f(x)\nm.f(x, unsafe=True)"], [["a, unsafe=False"]], set()),
        (["m.f(x)"], [[]], {SIGNATURE}),
    ],
)
def test_a_parameter_is_exercised_if_it_is_computed_or_varies(calls, signatures, left):
    forms = [Contract("m.f", Operation.GATHER_SLICES, call, Rules()) for call in calls]
    assert {name for name, used in exercised(forms, signatures).items() if not used} == left


def test_a_table_must_match_the_gaps_both_ways():
    table = Parameters(reasons={("m.*", "name"): "a label", ("m.*", "mode"): "later", ("m.f", "old"): "unused"})
    use = {("m.f", "name"): False, ("m.f", "mode"): True, ("m.g", "mode"): False, ("m.g", "out"): False}
    assert edits(table, use) == [
        'add:    ("m.g", "out"): "WHY",',
        'remove: ("m.*", "mode")  # exercised',
        'add:    ("m.g", "mode"): "later",',
        'remove: ("m.f", "old")  # gone',
    ]
