import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", "fuzz"] },
  js.configs.recommended,
  { files: ["src/web/**/*.js"], languageOptions: { globals: globals.browser } },
  // Tests hand functions to the browser too.
  {
    files: ["tests/browser/**/*.js", "benches/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
