import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  base: "/static/",
  plugins: [react()],
  build: {
    manifest: "manifest.json",
    rolldownOptions: {
      input: "src/main.tsx",
      // React Flow ships a directive that is meant for the React compiler, which has already run.
      onLog: (level, log, report) => log.code === "MODULE_LEVEL_DIRECTIVE" || report(level, log),
    },
    // The Content-Security-Policy refuses fonts and workers in data: URLs.
    assetsInlineLimit: 0,
    // The first browsers with light-dark(), on which the themes are built.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
  },
  worker: { format: "es" },
  test: { include: ["src/**/*.test.{ts,tsx}"] },
});
