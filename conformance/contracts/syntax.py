"""Where a contract's call hands its arguments to the API, so that they can be passed in another way."""

import ast
from collections.abc import Iterator, Mapping
from functools import cache

from scattercheck.contracts.contract import ARGUMENTS, Contract

# Stands for a positional argument that is a string, such as the name of a reducer.
STRING = "string"


def _api_calls(tree: ast.AST, api: str) -> Iterator[ast.Call]:
    """Also that of an operator which the API makes, as in ops.Gather()(x, index, axis)."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            callee = node.func.func if isinstance(node.func, ast.Call) else node.func
            if isinstance(callee, ast.Attribute) and callee.attr == api.rpartition(".")[2]:
                yield node


def _handed(tree: ast.AST, api: str, receivers: bool) -> list[ast.Name]:
    found: list[ast.expr] = []
    for call in _api_calls(tree, api):
        found += [*call.args, *(keyword.value for keyword in call.keywords)]
        found += [call.func.value] if receivers and isinstance(call.func, ast.Attribute) else []
    for node in ast.walk(tree):
        if isinstance(node, ast.Subscript) and ast.unparse(node.slice) == "key":
            found.append(node.slice)
        elif isinstance(node, ast.Assign | ast.AugAssign) and ast.unparse(node).startswith("x[key] "):
            found.append(node.value)
    return [node for node in found if isinstance(node, ast.Name) and node.id in ARGUMENTS]


@cache
def handed(call: str, api: str, *, receivers: bool = False) -> frozenset[str]:
    """The arguments that reach the API as they are. With `receivers`, also the tensor whose method it is."""
    return frozenset(node.id for node in _handed(ast.parse(call), api, receivers))


@cache
def only_handed(call: str, api: str) -> frozenset[str]:
    """Those that the call uses for nothing else."""
    tree = ast.parse(call)
    direct = _handed(tree, api, False)
    others = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and node not in direct}
    return handed(call, api) - others


def _edited(call: str, edits: Mapping[ast.expr, str]) -> str:
    """Each edit is a template, in which {} stands for the node's text."""
    lines = call.splitlines()
    for node in sorted(edits, key=lambda node: -node.col_offset):
        line, start, stop = lines[node.lineno - 1], node.col_offset, node.end_col_offset
        lines[node.lineno - 1] = line[:start] + edits[node].replace("{}", line[start:stop]) + line[stop:]
    return "\n".join(lines)


def substituted(call: str, api: str, expressions: Mapping[str, str]) -> str:
    """The call with these expressions wherever the API is handed the argument of that name."""
    nodes = _handed(ast.parse(call), api, True) if expressions else ()
    return _edited(call, {node: expressions[node.id] for node in nodes if node.id in expressions})


def by_keyword(contract: Contract, keywords: Mapping[str, str]) -> str | None:
    """The call with a keyword for each positional argument. None if it has none, or one whose keyword is not known."""
    edits = {}
    for call in _api_calls(ast.parse(contract.call), contract.api):
        for node in call.args:
            is_string = isinstance(node, ast.Constant) and isinstance(node.value, str)
            name = STRING if is_string else ast.unparse(node)
            if name not in keywords:
                return None
            edits[node] = f"{keywords[name]}={{}}"
    return _edited(contract.call, edits) if edits else None
