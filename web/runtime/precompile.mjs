// Reads a list of [SOURCE.zip, TARGET, LEVEL] as JSON, and compiles each source into its target.
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { loadPyodide } from "pyodide";

const archives = await json(process.stdin);
const python = await loadPyodide();
python.runPython(readFileSync(new URL("precompile.py", import.meta.url), "utf8"));
for (const [source, target, level] of archives) {
  python.FS.writeFile("/source", readFileSync(source));
  try {
    python.globals.get("precompile")("/source", "/target", level);
  } catch (error) {
    console.error(error.message);
    process.exit(1);
  }
  writeFileSync(`${target}.${process.pid}`, python.FS.readFile("/target"));
  renameSync(`${target}.${process.pid}`, target);
  rmSync(source);
}
console.log("null");
