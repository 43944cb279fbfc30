"""The plugin is loaded from here, not by an entry point, so that it is absent from every other pytest run."""

import pytest


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.import_plugin("scattercheck.suite.plugin")
