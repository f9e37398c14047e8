import io
import zipfile
from contextlib import ExitStack

import pytest

from standin.seat import BrowserTable, chromium
from standin.server import Server
from standin.world import World
from tests.sidecars import Impostor
from turn_undead import module_files


@pytest.fixture(scope="package")
def context():
    """One for all the tests: each table is an origin of its own."""
    with chromium() as browser:
        yield browser.new_context(viewport={"width": 1200, "height": 720})


@pytest.fixture(scope="package")
def built_module(tmp_path_factory):
    """The zip with Python built in, unpacked as Foundry would."""
    assert module_files.runtime(), (
        "build it with `python3 run.py package`, which `python3 run.py test` does for you"
    )
    folder = tmp_path_factory.mktemp("module")
    zipfile.ZipFile(io.BytesIO(module_files.archive())).extractall(folder)
    return folder


@pytest.fixture
def set_table(request, context, sidecar):
    """Makes tables. An uncaught error or a red banner on any page fails the test."""
    tables = []
    with ExitStack() as stack:

        def make(built_in=False, prefix="", world=None, **options):
            module = {"module": request.getfixturevalue("built_module")} if built_in else {}
            server = stack.enter_context(Server(world or World(**options), prefix=prefix, **module))
            table = BrowserTable(server, context, None if built_in else sidecar.address)
            stack.callback(table.leave)
            tables.append(table)
            return table

        yield make
    assert [error for table in tables for error in table.errors] == []
    for table in tables:
        assert len(table.server.banners) <= table.expected_banners, table.server.banners


@pytest.fixture
def table(set_table):
    return set_table()


@pytest.fixture(params=[(13, False), (14, True)], ids=["v13-sidecar", "v14-built-in"])
def either_table(request, set_table):
    """The main tests run on both versions of Foundry, and with both ways of running Python."""
    generation, built_in = request.param
    return set_table(generation=generation, built_in=built_in)


@pytest.fixture
def impostor():
    with Impostor() as running:
        yield running
