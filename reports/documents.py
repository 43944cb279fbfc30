"""Decoding of the JSON documents that scattercheck reads. They are only ever data."""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from scattercheck.reports.files import ReportError, read_limited
from scattercheck.reports.hand_edits import decode_strictly, entry_near
from scattercheck.reports.json_text import mask_surrogates, to_utf8, unmask_surrogates

T = TypeVar("T")

_CONFLICT_MARKER = re.compile(rb"<{7}|={7}|>{7}|\|{7}")
_CONSTANT = re.compile(rb"NaN|Infinity")


@dataclass(frozen=True, kw_only=True)
class Format(Generic[T]):
    """One kind of document."""

    name: str
    type: type[T]
    # The newest. Each one only adds fields, so `type` holds all the earlier ones too.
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
    """Read and validate a document, or raise a ReportError that gives the cause. It keeps the schema that it had."""
    try:
        return _decode(path, form)
    except MemoryError:
        raise ReportError(f"There is not enough memory to read {path}.") from None
    except UnicodeDecodeError as error:
        raise ReportError(f"{path} is truncated, or is not UTF-8 or UTF-16 text ({error.reason}).") from error
    except RecursionError as error:
        raise ReportError(f"{path} is not a valid {form.name}: it is nested too deeply.") from error
    except (ValueError, msgspec.ValidationError) as error:
        raise ReportError(f"{path} is not a valid {form.name}: {error}.") from error


def _decode(path: Path, form: Format[T]) -> T:
    text = to_utf8(read_limited(path, form.limit))
    if not text or text.isspace():
        raise ReportError(f"{path} is empty.")
    masked = mask_surrogates(text)
    try:
        schema, signature = _header(masked, form)
    except msgspec.DecodeError as error:
        raise ReportError(f"{path} {_syntax_error(masked, str(error), form)}.") from error
    if not schema:
        raise ReportError(f'{path} is not a scattercheck {form.name}: it has no "schema".')
    shown = bytes(memoryview(schema)[:40]).decode(errors="replace")
    number = int(shown) if shown.isdecimal() else 0
    if number > form.schema:
        raise ReportError(
            f"{path} has schema {number}, which is newer than this scattercheck reads ({form.schema}). "
            "Upgrade scattercheck."
        )
    if not signature:
        raise ReportError(f'{path} is not a scattercheck {form.name}: it has no "{form.signature}".')
    if not number:
        raise ValueError(f"its schema is {shown}, not a number from 1 to {form.schema}")
    if form.hand_edited:
        return decode_strictly(text, form.type)
    # Straight into the types: a tree of a malformed file can take thirty times the file's size.
    document = msgspec.json.decode(masked, type=form.type)
    return document if masked is text else unmask_surrogates(document)


def _header(text: bytes, form: Format[T]) -> tuple[msgspec.Raw, ...]:
    """The text of the schema and of the signature's value, or empty. It checks all the syntax and builds nothing."""
    header = msgspec.defstruct("Header", [(key, msgspec.Raw, msgspec.Raw()) for key in ("schema", form.signature)])
    try:
        return msgspec.structs.astuple(msgspec.json.decode(text, type=header))
    except msgspec.ValidationError:
        # It is no object, and may not be JSON either.
        msgspec.json.decode(text, type=msgspec.Raw)
        return msgspec.Raw(), msgspec.Raw()


def _syntax_error(text: bytes, message: str, form: Format[T]) -> str:
    cause, _, byte = message.removeprefix("JSON is malformed: ").partition(" (byte ")
    offset = int(byte.rstrip(")")) if byte else len(text)
    start, line = text.rfind(b"\n", 0, offset) + 1, text.count(b"\n", 0, offset) + 1
    entry = entry_near(text, start) if form.hand_edited else ""
    near = entry and f", in or next to entry {entry}"
    if _CONFLICT_MARKER.match(text, start):
        return f"has a git merge-conflict marker on line {line}{near}. Resolve the conflict"
    if constant := _CONSTANT.match(text, offset):
        cause = f"{constant[0].decode()} is not a JSON value"
    return f"is truncated or is not JSON ({cause}: line {line}, column {offset - start + 1}{near})"
