// `webpack` bundles in-node.ts into dist/main.cjs, with the settings of webpack's guide to TypeScript.
// esbuild strips the types, and webpack itself finds the files.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";

import webpack from "webpack";

writeFileSync("strip.cjs", 'module.exports = (code) => require("esbuild").transformSync(code, { loader: "ts" }).code;');
webpack(
  {
    mode: "none",
    target: "node",
    entry: "./in-node.ts",
    output: { filename: "main.cjs" },
    externals: { ws: "commonjs ws" },
    module: { rules: [{ test: /\.ts$/, loader: "./strip.cjs" }] },
    resolve: { extensions: [".ts", ".js"] },
  },
  (error, stats) => assert(!error && !stats?.hasErrors(), error ?? stats?.toString()),
);
