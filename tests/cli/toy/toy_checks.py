"""A runner that starts in a moment, for tests of what surrounds the engine."""

import os
from dataclasses import replace

import acme_checks

from scattercheck import Contract, Operation
from scattercheck.modes.variant import Cost, Variant

RUNNER = replace(
    acme_checks.RUNNER,
    name="toy",
    module="toy",
    imports="import toy",
    load_contracts=lambda: [
        Contract("toy.gather", Operation.GATHER_ELEMENTS, "toy.gather(x, axis, index)", acme_checks.RULES),
        Contract("toy.take", Operation.GATHER_ELEMENTS, "toy.take(x, axis, index)", acme_checks.RULES),
        Contract(
            "toy.scatter_add", Operation.SCATTER_ELEMENTS, "toy.scatter_add(x, axis, index, updates)", acme_checks.ADD
        ),
    ],
    # Calls that are this dear get a few dozen cases, in place of every pair.
    modes={"eager": (Variant(name="eager", cost=Cost(call=2)),)},
    namespaces=("toy", "toy.absent"),
    remedy="Reinstall toy.",
)
# Has managed environments, which hold only a wheel that the test makes.
TINY = replace(
    RUNNER,
    name="tiny",
    module="tiny",
    imports="import tiny",
    tested="1.0",
    requirements=lambda version: [f"{os.environ['TINY_WHEELS']}/tiny-{version}-py3-none-any.whl"],
)
