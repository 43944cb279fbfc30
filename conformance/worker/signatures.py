"""Finds the signatures of an installed API. It runs in the framework's interpreter, and calls no operator.

A signature is the source of a parameter list, such as "input, dim=0, *, out=None".
"""

import inspect
import re
from collections.abc import Callable
from typing import Any

_VARIADIC = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)


def _declared(function: Any, skipped: int) -> list[str]:
    try:
        parameters = list(inspect.signature(function).parameters.values())[skipped:]
    except (TypeError, ValueError):
        return []
    # A wrapper that hands on whatever it gets says nothing.
    if parameters and all(parameter.kind in _VARIADIC for parameter in parameters):
        return []
    plain = [each.replace(annotation=each.empty, default=_plain(each.default)) for each in parameters]
    return [str(inspect.Signature(plain))[1:-1]]


def _plain(default: Any) -> Any:
    is_literal = default is None or type(default) in (bool, int, float, str)
    return default if is_literal or default is inspect.Parameter.empty else "not a literal"


def _documented(function: Any, name: str) -> list[str]:
    """Native functions give each overload a line of the docstring. Operators that are objects list their inputs."""
    text = inspect.getdoc(function) or ""
    if overloads := re.findall(rf"(?m)^\s*(?:\.\. \w+:: )?[\w.]*\b{name}\((.*)\) -> ", text):
        return overloads
    section = re.search(r"(?ms)^\s*Inputs:$(.*?)^\s*Outputs:$", text)
    return [", ".join(re.findall(r"- \*\*(\w+)\*\*", section[1]))] if section else []


def signatures(path: str, namespace: dict[str, Any], native: Callable[[str], list[str]]) -> list[list[str]] | None:
    """The overloads for each pair of parentheses in a call, or None if this version lacks the API.

    A class has two pairs: it is made, then called. A method's signature leaves out the receiver.
    """
    owner, _, name = path.rpartition(".")
    try:
        found, is_method = eval(path, namespace), inspect.isclass(eval(owner or "None", namespace))
    except (AttributeError, NameError):
        return None
    if inspect.isclass(found):
        return [_declared(found.__init__, 1), _declared(found.__call__, 1) or _documented(found, name)]
    return [_declared(found, is_method) or native(path) + _documented(found, name)]
