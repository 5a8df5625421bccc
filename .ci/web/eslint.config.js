import js from "@eslint/js";
import globals from "globals";

// Names and values come from the user's world, so nothing may parse text as markup.
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "createContextualFragment", "srcdoc"];

export default [
	js.configs.recommended,
	{
		languageOptions: { globals: globals.browser },
		rules: {
			eqeqeq: "error",
			"no-eval": "error",
			"no-implied-eval": "error",
			"no-new-func": "error",
			"no-restricted-properties": ["error", ...markup.map((property) => ({ property, message: "Build nodes and set their text." }))],
			"no-var": "error",
			"prefer-const": "error",
		},
	},
];
