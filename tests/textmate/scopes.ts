// Tokenizes a file with VS Code's own TextMate engine and the grammar of an unpacked extension.
// Prints each token's innermost scope, a tab and its text. Usage: node scopes.ts EXTENSION FILE

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { extname, join } from "node:path";

const require = createRequire(import.meta.url);
const oniguruma: typeof import("vscode-oniguruma") = require("vscode-oniguruma");
const textmate: typeof import("vscode-textmate") = require("vscode-textmate");

const [extension, file] = process.argv.slice(2);
const { contributes } = JSON.parse(readFileSync(join(extension, "package.json"), "utf8"));
if (!contributes.languages[0].extensions.includes(extname(file))) {
  throw new Error(`the extension does not claim ${file}`);
}
const { path, scopeName } = contributes.grammars[0];

await oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () =>
    textmate.parseRawGrammar(readFileSync(join(extension, path), "utf8"), path),
});
const grammar = await registry.loadGrammar(scopeName);
if (!grammar) {
  throw new Error(`no grammar for ${scopeName}`);
}

let state = textmate.INITIAL;
for (const line of readFileSync(file, "utf8").split("\n")) {
  const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
  for (const { scopes, startIndex, endIndex } of tokens) {
    console.log(`${scopes.at(-1)}\t${line.slice(startIndex, endIndex).trim()}`);
  }
  state = ruleStack;
}
