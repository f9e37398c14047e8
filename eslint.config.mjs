import js from "@eslint/js";
import globals from "globals";

const FOUNDRY =
  "Actor canvas ChatMessage Combat CONFIG CONST foundry fromUuidSync game Handlebars Hooks Roll Scene TokenDocument ui";
const foundry = Object.fromEntries(FOUNDRY.split(" ").map((name) => [name, "readonly"]));

export default [
  { ignores: [".venv/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...foundry } },
    rules: {
      eqeqeq: "error",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
