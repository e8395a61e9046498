// Prints the Markdown tables of docs/performance-clients.md. With `--check` it times nothing: it checks that all
// contenders agree, in Node and in Chromium, and that the bundles are within their budgets.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { gzipSync } from "node:zlib";

import { buildSync, type BuildOptions } from "esbuild";

import { launch, resultOf, serve } from "../../tests/support/browser.js";
import type { Row } from "./race.js";

const FOLDER = resolve("bench/typescript");
const checkOnly = process.argv.includes("--check");
const prelude = checkOnly ? "globalThis.checkOnly = true;" : "";

function bundle(code: string, options: BuildOptions = {}): string {
  const stdin = { contents: code, resolveDir: FOLDER };
  return buildSync({ stdin, bundle: true, format: "esm", write: false, ...options }).outputFiles![0]!.text;
}

/** Runs a program in a Node of its own, and returns the JSON that it prints. */
function inNode<Printed>(code: string): Printed {
  // Left outside the bundle, the peers load as in any Node program, with their fast paths for Node.
  const script = `${FOLDER}/generated/program.mjs`;
  writeFileSync(script, prelude + bundle(code, { packages: "external" }));
  return JSON.parse(execFileSync(process.execPath, [script], { encoding: "utf8" }));
}

async function inChromium(): Promise<Row[][]> {
  writeFileSync(`${FOLDER}/generated/page.js`, prelude + bundle('import "./races.js";'));
  writeFileSync(`${FOLDER}/generated/index.html`, '<script type="module" src="page.js"></script>');
  const browser = await launch();
  try {
    return JSON.parse(await resultOf(await browser.newPage(), `${await serve(`${FOLDER}/generated`)}index.html`));
  } finally {
    await browser.close();
  }
}

function printTable(lines: string[][]): void {
  const [head = [], ...rows] = lines;
  const rule = head.map((_, index) => (index === 0 ? "---" : "---:"));
  console.log([head, rule, ...rows].map((cells) => `| ${cells.join(" | ")} |\n`).join(""));
}

/** Prints how many times as fast as the first contender each other one is, in Node and in Chromium. */
function printRaces(nodeRows: Row[], chromiumRows: Row[]): void {
  const [base = "", ...others] = Object.keys(nodeRows[0]!.speeds);
  const duration = (ns: number): string => (ns < 10_000 ? `${Math.round(ns)} ns` : `${Math.round(ns / 1000)} µs`);
  const lines = nodeRows.map((row, index) => {
    const cell = (show: (row: Row) => string): string => [row, chromiumRows[index]!].map(show).join(" / ");
    const ratios = others.map((name) => cell(({ speeds }) => speeds[name]!.toFixed(2)));
    return [row.name, cell(({ nanoseconds }) => duration(nanoseconds)), ...ratios];
  });
  printTable([["Node / Chromium", base, ...others], ...lines]);
}

const messages = 'export { Player, Chat, Scene } from "./generated/index.js";';
const client = `${messages} export { Messages, NetClient } from "./generated/index.js";`;
const bundles = [
  { name: "the three messages", code: messages, budget: 4096 },
  { name: "with the client", code: client, budget: 8954 },
  {
    name: "the same for a managed protocol",
    code: client.replaceAll("generated", "generated/managed"),
    budget: 16_896,
  },
  { name: "with the delta decoder too", code: `${client} export { DeltaDecoder, World } from "./generated/index.js";` },
  { name: "protobufjs, with no client", code: 'export { Player, Chat, Scene } from "./generated/protobuf.js";' },
  { name: "bebop, with no client", code: 'export * from "./bebop.js";' },
];
const sizes = bundles.map(({ name, code, budget = Infinity }) => ({
  name,
  budget,
  size: gzipSync(bundle(code, { minify: true })).length,
}));
printTable([["minified and gzipped", "bytes"], ...sizes.map(({ name, size }) => [name, size.toLocaleString("en")])]);

printTable([["a tick of the arena", "bytes"], ...inNode<string[][]>('import "./tick-sizes.js";')]);

const nodeTables = inNode<Row[][]>('import "./races.js"; console.log(globalThis.result);');
const chromiumTables = await inChromium();
nodeTables.forEach((rows, index) => printRaces(rows, chromiumTables[index]!));

// This comes last, so that a bundle that is too large hides no other result.
for (const { name, size, budget } of sizes)
  assert(size <= budget, `${name}: ${size} bytes, over the budget of ${budget}`);
