import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig({ ignores: ["playwright-report", "test-results"] }, js.configs.recommended, {
  files: ["**/*.ts"],
  // With types, so that a forgotten `await` is an error and not a flaky test.
  extends: [typescript.configs.recommendedTypeChecked],
  languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
});
