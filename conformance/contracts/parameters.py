"""Holds the forms of an API against its signature, to find the parameters that none of them exercises."""

import ast
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from importlib import import_module
from inspect import Parameter, Signature

from scattercheck.contracts.contract import Contract

# In place of a parameter's name, where no signature is found or a form fits none.
SIGNATURE = "(signature)"


@dataclass(frozen=True, kw_only=True)
class Parameters:
    """What a framework's contracts leave out, and where its signatures are."""

    # Why no form exercises a parameter, by a glob of APIs and the parameter's name.
    reasons: Mapping[tuple[str, str], str] = field(default_factory=dict)
    # For a prefix of API names that does not lead to them, the class that holds the functions, and its imports.
    homes: Mapping[str, str] = field(default_factory=dict)
    imports: str = ""
    # Source that defines native(path): the overloads of a function that Python cannot inspect.
    native: str = "def native(path):\n    return []"

    def path(self, api: str) -> str:
        owner, _, name = api.rpartition(".")
        return f"{self.homes[owner]}.{name}" if owner in self.homes else api

    def entry(self, api: str, parameter: str) -> tuple[str, str] | None:
        return next(((glob, name) for glob, name in self.reasons if name == parameter and fnmatchcase(api, glob)), None)


def parameters_of(framework: str) -> Parameters:
    """A runner from another package has no table."""
    try:
        table: Parameters = import_module(f"scattercheck.contracts.{framework}.parameters").PARAMETERS
    except ModuleNotFoundError:
        return Parameters()
    return table


def exercised(forms: Sequence[Contract], signatures: Sequence[Sequence[str]]) -> dict[str, bool]:
    """For each parameter, whether some form computes it, or two give it different constants.

    Leaving a parameter out gives it its default. Overloads are told apart by their names and arity, not by types.
    """
    values: dict[str, set[str]] = defaultdict(set)
    computed: set[str] = set()
    for number, overloads in enumerate(signatures):
        parsed = [signature for text in overloads if (signature := _signature(text)) is not None]
        for name in (name for signature in parsed for name in signature.parameters):
            values.setdefault(name, set())
        for form in forms:
            calls = _calls(form)
            fitting = [_bind(signature, calls[number]) for signature in parsed] if number < len(calls) else []
            if all(bound is None for bound in fitting):
                return {SIGNATURE: False}
            for name, value in (item for bound in fitting for item in (bound or {}).items()):
                try:
                    values[name].add(repr(ast.literal_eval(value)))
                except ValueError:
                    computed.add(name)
    return {SIGNATURE: True} | {name: name in computed or len(given) > 1 for name, given in values.items()}


def _signature(text: str) -> Signature | None:
    """Its defaults are syntax trees."""
    try:
        (function,) = ast.parse(f"def function({text}): pass").body
    except (SyntaxError, ValueError):
        return None
    assert isinstance(function, ast.FunctionDef)
    given = function.args
    positional = [*given.posonlyargs, *given.args]
    defaults = [*[None] * (len(positional) - len(given.defaults)), *given.defaults]
    listed = [
        *((each, Parameter.POSITIONAL_OR_KEYWORD, default) for each, default in zip(positional, defaults, strict=True)),
        (given.vararg, Parameter.VAR_POSITIONAL, None),
        *(
            (each, Parameter.KEYWORD_ONLY, default)
            for each, default in zip(given.kwonlyargs, given.kw_defaults, strict=True)
        ),
        (given.kwarg, Parameter.VAR_KEYWORD, None),
    ]
    return Signature(
        [Parameter(each.arg, kind, default=default or Parameter.empty) for each, kind, default in listed if each]
    )


def _bind(signature: Signature, call: ast.Call) -> dict[str, ast.expr] | None:
    try:
        bound = signature.bind(*call.args, **{word.arg: word.value for word in call.keywords if word.arg})
    except TypeError:
        return None
    bound.apply_defaults()
    # What *args and **kwargs collect counts as one tuple.
    return {
        name: value
        if isinstance(value, ast.expr)
        else ast.Tuple([*(value.values() if isinstance(value, dict) else value)])
        for name, value in bound.arguments.items()
    }


def _calls(form: Contract) -> list[ast.Call]:
    """The call of the API in a form, and then the call of its result, if there is one."""
    nodes = list(ast.walk(ast.parse(form.call)))
    name = form.api.rpartition(".")[2]
    if name in ("__getitem__", "__setitem__"):
        keys = [node.slice for node in nodes if isinstance(node, ast.Subscript)][:1]
        assigned = [node.value for node in nodes if isinstance(node, ast.Assign | ast.AugAssign)][-1:]
        return [ast.Call(ast.Name(name), keys + assigned * (name == "__setitem__"), [])]
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    own = [call for call in calls if ast.unparse(call.func) == form.api] or [
        call for call in calls if isinstance(call.func, ast.Attribute) and call.func.attr == name
    ]
    # A form may call the API more than once. Its result comes from the last line.
    last = sorted(own, key=lambda call: -call.lineno)[:1]
    return last + [call for call in calls if call.func in last]
