"""Stand-in tables to measure at."""

import io
import tempfile
import zipfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from standin.seat import BrowserTable, chromium
from standin.server import Server
from standin.world import World
from tests.sidecars import RealSidecar
from turn_undead import module_files

TIME_THE_WORKER = """
const times = [];
for (const text of arg) {
  const started = performance.now();
  await new Promise((resolve) => {
    workers[0].addEventListener("message", resolve, { once: true });
    workers[0].postMessage(text);
  });
  times.push(performance.now() - started);
}
return times;
"""


@contextmanager
def table_with(built_in):
    with ExitStack() as stack:
        module, address = module_files.FOLDER, None
        if built_in:
            module = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            zipfile.ZipFile(io.BytesIO(module_files.archive())).extractall(module)
        else:
            address = stack.enter_context(RealSidecar()).address
        server = stack.enter_context(Server(World(), module))
        yield BrowserTable(server, stack.enter_context(chromium()).new_context(), address)
