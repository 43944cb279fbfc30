"""Decoding of the JSON documents that scattercheck reads. They are only ever data."""

import gc
import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Generic, NoReturn, TypeVar

import msgspec

from scattercheck.reports.files import ReportError, read_limited

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Format(Generic[T]):
    """One kind of document."""

    name: str
    type: type[T]
    schema: int
    # A top-level key that tells it from other JSON files.
    signature: str
    limit: int
    # In a file that people edit, an unknown or repeated key is a mistake that would lose their text.
    hand_edited: bool = False


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Decoding makes millions of objects and no cycles, so collecting meanwhile only costs time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@_collector_paused()
def read_document(path: Path, form: Format[T]) -> T:
    """Read and validate a document, or raise a ReportError that gives the cause."""
    raw = _parse(path, form)
    if not isinstance(raw, dict) or "schema" not in raw:
        raise ReportError(f'{path} is not a scattercheck {form.name}: it has no "schema".')
    schema = raw["schema"]
    if isinstance(schema, int) and schema > form.schema:
        raise ReportError(
            f"{path} has schema {schema}, which is newer than this scattercheck reads ({form.schema}). "
            "Upgrade scattercheck."
        )
    if form.signature not in raw:
        raise ReportError(f'{path} is not a scattercheck {form.name}: it has no "{form.signature}".')
    try:
        if schema != form.schema:
            raise ValueError(f"its schema is {schema!r}, not {form.schema}")
        if form.hand_edited:
            _reject_unknown_keys(raw, msgspec.inspect.type_info(form.type), "$")
        return msgspec.convert(raw, form.type)
    except (ValueError, msgspec.ValidationError) as error:
        raise ReportError(f"{path} is not a valid {form.name}: {error}.") from error


def _parse(path: Path, form: Format[T]) -> object:
    data = read_limited(path, form.limit)
    if not data.strip():
        raise ReportError(f"{path} is empty.")
    try:
        # Given bytes, json detects a byte order mark and UTF-16.
        return json.loads(
            data, parse_constant=_reject_constant, object_pairs_hook=_unique if form.hand_edited else None
        )
    except json.JSONDecodeError as error:
        where = f"{error.msg}: line {error.lineno}, column {error.colno}"
        raise ReportError(f"{path} is truncated or is not JSON ({where}).") from error
    except UnicodeDecodeError as error:
        raise ReportError(f"{path} is truncated, or is not UTF-8 or UTF-16 text ({error.reason}).") from error
    except RecursionError as error:
        raise ReportError(f"{path} is not a valid {form.name}: it is nested too deeply.") from error
    except ValueError as error:
        raise ReportError(f"{path} is not a valid {form.name}: {error}.") from error


def _reject_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f'the key "{key}" appears twice' + (f" in entry {record['id']}" if "id" in record else ""))
    return record


def _reject_unknown_keys(raw: object, info: msgspec.inspect.Type, where: str) -> None:
    """msgspec can forbid unknown keys in its own structs, but not in dataclasses."""
    match raw, info:
        case dict(record), msgspec.inspect.DataclassType(fields=fields):
            types = {field.name: field.type for field in fields}
            for key, value in record.items():
                if key not in types:
                    hint = "".join(f'; the nearest is "{name}"' for name in get_close_matches(key, types, n=1))
                    raise ValueError(f'unknown key "{key}" at `{where}`{hint}')
                if isinstance(value, dict | list):
                    _reject_unknown_keys(value, types[key], f"{where}.{key}")
        case list(items), msgspec.inspect.VarTupleType(item_type=item_type):
            for position, item in enumerate(items):
                _reject_unknown_keys(item, item_type, f"{where}[{position}]")
        case _, msgspec.inspect.UnionType(types=options):
            for option in options:
                _reject_unknown_keys(raw, option, where)
