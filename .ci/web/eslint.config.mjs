import js from "@eslint/js";

// Ways for a string to become markup or code, which names and bots' output must never do.
const SINKS = ["innerHTML", "outerHTML", "insertAdjacentHTML", "createContextualFragment", "srcdoc"];

export default [
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { sourceType: "script" } },
  { files: ["starter-bots/**/*.js"], languageOptions: { sourceType: "commonjs" } },
  {
    rules: {
      // tsc knows the browser's globals, and those that one script leaves for the next.
      "no-undef": "off",
      eqeqeq: ["error", "smart"],
      "no-eval": "error",
      "no-new-func": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        { object: "document", property: "write" },
        ...SINKS.map((property) => ({ property, message: "Use textContent or append." })),
      ],
    },
  },
];
