import js from "@eslint/js";
import tseslint from "typescript-eslint";

export default tseslint.config(
  { ignores: ["dist"] },
  js.configs.recommended,
  {
    files: ["**/*.ts"],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  // tsc knows the browser's names.
  { files: ["src/workflow/review/page/*.js"], rules: { "no-undef": "off" } },
  { files: ["src/**/*.ts"], rules: { "@typescript-eslint/explicit-function-return-type": "error" } },
);
