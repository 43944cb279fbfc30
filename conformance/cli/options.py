"""Flags that several commands share. One that is not given is absent, so that the configuration can supply it."""

import os
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from scattercheck.config import NAMES, Options, load
from scattercheck.modes import MODES
from scattercheck.resolution import locate_all, provide
from scattercheck.settings import PROFILES
from scattercheck.target import Target

_FLAGS: Mapping[str, Mapping[str, Any]] = {
    "target": {
        "action": "append",
        "metavar": "SPEC",
        "help": "torch, tensorflow, mindspore or jax; NAME==VERSION; or NAME@PATH of an interpreter. Repeatable.",
    },
    "device": {"metavar": "NAME", "help": "cpu (the default), cuda, or a device that a vendor's runner adds"},
    "no-install": {"action": "store_true", "help": "never build a managed environment"},
    "api": {"action": "append", "metavar": "GLOB", "help": "such as torch.gather or 'tf.*segment*'. Repeatable."},
    "mode": {
        "action": "append",
        "choices": MODES,
        "metavar": "MODE",
        "help": f"{', '.join(MODES)}. Repeatable. The default depends on the profile.",
    },
    "profile": {
        "choices": tuple(PROFILES),
        "help": "quick (the default): eager, session and grad; ci: every mode; deep: until the budget ends",
    },
    "budget": {"type": float, "metavar": "SECONDS", "help": "search for this long in all"},
    "seed": {"type": int, "metavar": "N", "help": "0 by default, and a new one each time in deep"},
    "jobs": {"type": int, "metavar": "N", "help": "checks to run at once; by default one for each usable core"},
    "timeout": {
        "type": float,
        "metavar": "SECONDS",
        "help": f"when a call counts as hung; {Options.timeout:g} by default, and more in modes that compile",
    },
    "shard": {"metavar": "I/N", "help": "run part I of N; `scattercheck merge` joins the parts"},
    "baseline": {"metavar": "FILE", "help": "the known violations, which do not fail a run"},
    "no-baseline": {"action": "store_false", "dest": "baseline", "help": "ignore a baseline that is configured"},
    "out": {"metavar": "DIR", "help": f"where the report goes; {Options.out} by default"},
}


def add_options(parser: ArgumentParser, *names: str) -> None:
    """Such as add_options(parser, "seed", "out")."""
    for name in names:
        parser.add_argument(f"--{name}", default=SUPPRESS, **_FLAGS[name])


def add_target_options(parser: ArgumentParser) -> None:
    add_options(parser, "target", "device", "no-install")


def add_run_options(parser: ArgumentParser) -> None:
    add_options(parser, *_FLAGS)


def options_from(args: Namespace) -> Options:
    """The flags that were given, over the configuration."""
    return load({name: value for name, value in vars(args).items() if name in NAMES}, Path.cwd())


def targets_from(options: Options) -> list[Target]:
    """Ready to start: managed environments are built if need be."""
    return provide(locate_all(options.target, options.device, options.profile), install=not options.no_install)


def result_file(text: str) -> Path:
    """A report's folder stands for its result.json."""
    return Path(text) / "result.json" if os.path.isdir(text) else Path(text)
