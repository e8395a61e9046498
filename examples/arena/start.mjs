// `npm run arena` runs this, once it has generated the TypeScript. It builds and starts the server and the bots,
// and serves the page. Its argument is the number of bots. Ctrl-C ends them all.

import { execFileSync, spawn } from "node:child_process";
import { X509Certificate } from "node:crypto";
import { on } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

import { context } from "esbuild";

const WEB = "examples/arena/web";
const bots = process.argv[2] ?? "6";

/**
 * Starts one of the package's programs, which ends when this script does.
 * @param {string} program
 * @param {string[]} args
 */
function start(program, ...args) {
  const command = ["run", "--quiet", "--package", "arena", "--bin", program, "--", ...args];
  const child = spawn("cargo", command, { stdio: ["ignore", "pipe", "inherit"] });
  child.stdout.pipe(process.stdout);
  child.on("exit", (code) => code && process.exit(code));
  process.on("exit", () => child.kill());
  return child;
}

for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit());
execFileSync("cargo", ["build", "--package", "arena"], { stdio: "inherit" });
let hash = "";
for await (const [line] of on(createInterface(start("arena-server").stdout), "line")) {
  const [, path] = /^certificate: (.*)/.exec(line) ?? [];
  if (!path) continue;
  hash = new X509Certificate(readFileSync(path)).fingerprint256.replaceAll(":", "");
  break;
}
start("arena-bots", bots);

// esbuild bundles the page again for each request, so a reload shows your changes.
const page = await context({
  entryPoints: [`${WEB}/main.ts`],
  outdir: `${WEB}/dist`,
  bundle: true,
  format: "esm",
  sourcemap: true,
  write: false,
});
const { port } = await page.serve({ servedir: WEB, host: "127.0.0.1" });
console.log(`play at http://127.0.0.1:${port}/?hash=${hash}`);
