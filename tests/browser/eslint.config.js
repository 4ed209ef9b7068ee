// Run from the top of the repository, which the paths below start from.
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["bindings/wasm/generated", "bindings/wasm/site"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "prefer-const": ["error", { destructuring: "all" }], "no-var": "error" },
  },
  { files: ["tests/browser/*.js", "bindings/wasm/{scripts,tests}/*.js"], languageOptions: { globals: globals.node } },
];
