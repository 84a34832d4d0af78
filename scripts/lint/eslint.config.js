import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      curly: "error",
      eqeqeq: "error",
      "max-lines-per-function": ["error", 60],
      "no-return-assign": ["error", "always"],
      "no-unused-expressions": "error",
    },
  },
];
