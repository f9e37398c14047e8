/** @file Compiles every Python file in a folder to bytecode, with the Python that will run it. */
import { argv } from "node:process";
import { loadPyodide } from "pyodide";

const python = await loadPyodide();
python.mountNodeFS("/build", argv[2]);
python.runPython(`
import compileall, py_compile
mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
options = dict(quiet=1, legacy=True, optimize=2, stripdir="/build", invalidation_mode=mode)
assert compileall.compile_dir("/build", **options)
`);
