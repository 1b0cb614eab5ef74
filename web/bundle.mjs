// Usage: node bundle.mjs OUT_FOLDER JSON, where the JSON holds the scripts' RUNTIME and INSTALL_CELL.
// Prints the names of the packages that went into the bundle.
import { basename } from "node:path";
import { build } from "esbuild";

const outdir = process.argv[2];
const { RUNTIME, INSTALL_CELL } = JSON.parse(process.argv[3]);
// esbuild has already printed the file and line of any error.
const bundle = (options) => build(options).catch(() => process.exit(1));
const shared = {
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  logLevel: "warning",
  metafile: true,
};
const worker = await bundle({
  ...shared,
  entryPoints: ["web/src/worker.js"],
  entryNames: "[name]-[hash]",
  outdir: `${outdir}/python`,
  define: { RUNTIME: JSON.stringify(RUNTIME) },
});
const { metafile } = await bundle({
  ...shared,
  entryPoints: ["web/src/main.js", "web/src/reading.js", "web/src/work.js", "web/slides/deck.js"],
  entryNames: "[name]",
  outdir,
  splitting: true,
  define: {
    INSTALL_CELL: JSON.stringify(INSTALL_CELL),
    WORKER: JSON.stringify(basename(Object.keys(worker.metafile.outputs)[0])),
  },
});
const packages = Object.keys(metafile.inputs).map(
  (path) => path.match(/^node_modules\/(.*node_modules\/)?(@[^/]+\/)?[^/]+/)?.[0],
);
for (const folder of new Set(packages)) if (folder) console.log(folder.slice("node_modules/".length));
