"""Which modes of a runner excuse an error."""


def modes_excusing(runner, error):
    return {mode for mode, variants in runner.modes.items() if all(variant.excuse_for(error) for variant in variants)}
