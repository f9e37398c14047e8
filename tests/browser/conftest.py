from contextlib import ExitStack

import pytest

from tests.sidecars import Impostor
from tests.standin.table import Table, chromium
from tests.standin.world import World


@pytest.fixture(scope="package")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def set_table(browser, sidecar):
    """Makes tables. An uncaught error on any page, such as an unknown Foundry call, fails the test."""
    tables = []
    with ExitStack() as stack:

        def make(**options):
            table = Table(stack.enter_context(World(**options)), browser, sidecar.address)
            stack.callback(table.leave)
            tables.append(table)
            return table

        yield make
    assert [error for table in tables for error in table.errors] == []


@pytest.fixture
def table(set_table):
    return set_table(generation=14)


@pytest.fixture(params=[13, 14], ids=["v13", "v14"])
def either_table(request, set_table):
    return set_table(generation=request.param)


@pytest.fixture
def impostor():
    with Impostor() as running:
        yield running
