"""Reading and writing files, with errors that a user can act on."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

MIB = 1 << 20


class ReportError(Exception):
    """A file cannot be read, written or used. The message is shown to the user as it is."""


@contextmanager
def explained(action: str) -> Iterator[None]:
    """Turn an OSError into a ReportError that reads "Cannot <action>: <cause>"."""
    try:
        yield
    except OSError as error:
        raise ReportError(f"Cannot {action}: {error.strerror or error}.") from error


def to_bytes(data: bytes | str) -> bytes:
    # A framework's message may hold lone surrogates, which UTF-8 cannot.
    return data.encode(errors="backslashreplace") if isinstance(data, str) else data


def read_limited(path: Path, limit: int) -> bytes:
    """Read a file of at most `limit` bytes."""
    with explained(f"read {path}"), path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        # A pipe has no size, so the read is bounded too.
        if size <= limit and len(data := file.read(size or limit + 1)) <= limit:
            return data
    raise ReportError(f"{path} is larger than the limit of {limit // MIB} MiB.")


def write_atomic(path: Path, data: bytes | str, *, sync: bool = True) -> None:
    """Write all of `data` to `path`, or leave the old file as it was. Missing folders are made."""
    real = Path(os.path.realpath(path))
    temporary = real.with_name(f".scattercheck-{os.urandom(6).hex()}.tmp")
    with explained(f"write {path}"):
        if real.exists() and not real.is_file():
            raise OSError("it is not a regular file")
        real.parent.mkdir(parents=True, exist_ok=True)
        try:
            with temporary.open("xb") as file:
                file.write(to_bytes(data))
                if sync:
                    file.flush()
                    # Some file systems report a full disk only now.
                    os.fsync(file.fileno())
            if real.exists():
                shutil.copymode(real, temporary)
            temporary.replace(real)
        finally:
            with suppress(OSError):
                temporary.unlink()
