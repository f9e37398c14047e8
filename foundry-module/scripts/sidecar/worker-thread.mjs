/**
 * @file Runs inside the worker: loads Pyodide and our package, then answers each request's text
 * with a reply's.
 */
const RUNTIME = new URL("../../runtime/", import.meta.url).href;

async function load() {
  const packages = fetch(`${RUNTIME}packages.zip`).then((response) => {
    if (!response.ok) throw new Error(`packages.zip: ${response.status}`);
    return response.arrayBuffer();
  });
  const loading = import(`${RUNTIME}pyodide.mjs`).then(({ loadPyodide }) =>
    loadPyodide({ indexURL: RUNTIME }),
  );
  const [python, archive] = await Promise.all([loading, packages]);
  python.unpackArchive(archive, "zip");
  return python.runPython("from turn_undead.service import reply_to; reply_to");
}

// Pyodide only warns when it cannot fetch or compile its WebAssembly, and then never finishes
// loading.
console.warn = (/** @type {unknown} */ warning) =>
  /wasm/i.test(String(warning)) && postMessage({ failed: String(warning) });

load().then(
  (replyTo) => {
    addEventListener("message", ({ data }) => postMessage(replyTo(data)));
    postMessage({});
  },
  (error) => postMessage({ failed: String(error) }),
);

export {};
