"""Managed environments: one virtual environment for each version of a framework, in the user's cache folder."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from scattercheck.errors import UsageError
from scattercheck.runners.runner import Runner

# Lists what was installed, and tells our folders from any others in the cache.
RECORD = "scattercheck-requirements.txt"
UNFINISHED = ".unfinished"


def home() -> Path:
    from platformdirs import user_cache_path

    return (
        Path(os.environ.get("SCATTERCHECK_CACHE") or user_cache_path("scattercheck")).expanduser().absolute() / "envs"
    )


@dataclass(frozen=True)
class Environment:
    framework: str
    version: str

    @property
    def spec(self) -> str:
        return f"{self.framework}=={self.version}"

    @property
    def folder(self) -> Path:
        return home() / f"{self.framework}-{self.version}"

    @property
    def python(self) -> Path:
        return self.folder / "bin" / "python"

    def size(self) -> int:
        walk = os.walk(self.folder)
        return sum(os.lstat(os.path.join(folder, name)).st_size for folder, _, names in walk for name in names)

    def provide(self, runner: Runner, *, install: bool) -> None:
        """Build it, unless it is there."""
        assert runner.requirements is not None
        requirements = "".join(f"{line}\n" for line in runner.requirements(self.version))
        if self._holds(requirements):
            return
        if not install:
            raise UsageError(
                f"There is no environment for {self.spec}, and --no-install forbids making one. "
                f"Leave that option out, or name an interpreter with --target {self.framework}@PATH."
            )
        with self._locked():
            if not self._holds(requirements):
                self._build(runner, requirements)

    def remove(self) -> None:
        with self._locked():
            self._discard()

    def _holds(self, requirements: str) -> bool:
        # The interpreter is a link, which dangles once the Python that it was made from is uninstalled.
        record = self.folder / RECORD
        return os.path.exists(self.python) and record.is_file() and record.read_text(errors="replace") == requirements

    @property
    def _workshop(self) -> Path:
        """Folders are built and deleted in here, so that an interruption never leaves half of one in place."""
        return home() / UNFINISHED / self.folder.name

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        try:
            self._workshop.parent.mkdir(parents=True, exist_ok=True)
            lock = FileLock(f"{self._workshop}.lock")
            try:
                lock.acquire(blocking=False)
            except Timeout:
                _say(f"Waiting for another run that is working on the environment for {self.spec}.")
                lock.acquire()
            try:
                shutil.rmtree(self._workshop, ignore_errors=True)
                self._workshop.mkdir(exist_ok=True)
                yield
            finally:
                shutil.rmtree(self._workshop, ignore_errors=True)
                lock.release()
        except OSError as error:
            raise UsageError(
                f"Cannot write to {home()}: {error.strerror or error}. Set SCATTERCHECK_CACHE to a writable folder."
            ) from error

    def _discard(self) -> None:
        if self.folder.exists():
            self.folder.rename(Path(tempfile.mkdtemp(dir=self._workshop)) / "old")

    def _build(self, runner: Runner, requirements: str) -> None:
        from packaging.specifiers import SpecifierSet

        _say(f"Installing {self.spec} in {self.folder}. This is done once, and may download several GB.")
        fits = SpecifierSet(runner.python).contains(platform.python_version().rstrip("+"), prereleases=True)
        python = os.environ.get("SCATTERCHECK_PYTHON") or (sys.executable if fits else runner.python)
        # A name of its own, as the installer of a run that was killed may still be writing to the last one.
        draft = Path(tempfile.mkdtemp(dir=self._workshop)) / "new"
        self._uv("venv", "--quiet", "--no-project", "--relocatable", "--python", python, str(draft))
        self._uv("pip", "install", "--compile-bytecode", "--python", str(draft), "--", *requirements.splitlines())
        (draft / RECORD).write_text(requirements)
        self._discard()
        draft.rename(self.folder)

    def _uv(self, *arguments: str) -> None:
        from uv import find_uv_bin

        # Not in the user's folder, whose project may have overrides and constraints of its own.
        if subprocess.run(
            [find_uv_bin(), *arguments], cwd=self._workshop, stdin=subprocess.DEVNULL, stdout=2
        ).returncode:
            raise UsageError(
                f"Could not install {self.spec}: uv gives the cause above. If that version needs another Python, set "
                f"SCATTERCHECK_PYTHON, as in 3.11. Or install it yourself and use --target {self.framework}@PATH."
            )


def environments() -> list[Environment]:
    """Those that are built."""
    return _named(record.parent for record in home().glob(f"*/{RECORD}"))


def unfinished() -> list[Environment]:
    """Those that are being built, or whose builder was killed and left its files."""
    return _named(filter(Path.is_dir, home().glob(f"{UNFINISHED}/*")))


def _named(folders: Iterable[Path]) -> list[Environment]:
    names = sorted(folder.name.rpartition("-") for folder in folders)
    return [Environment(framework, version) for framework, _, version in names]


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
