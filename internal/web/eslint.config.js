import js from "@eslint/js";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "createContextualFragment"];

export default [
  { ignores: ["static/vendor"] },
  js.configs.recommended,
  {
    rules: {
      "no-undef": "off", // tsc knows the browser's names
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property, message: "Use lib/dom.js, which keeps text as text." }))],
    },
  },
];
