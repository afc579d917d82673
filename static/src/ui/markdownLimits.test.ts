import { expect, test } from "vitest";
import { isQuickToParse } from "./markdownLimits";

test.each([
  ["a long list", "- **Point** with a [link](x)\n".repeat(3000), true],
  ["a wide ruler", "-".repeat(200), true],
  ["code", "some_long_name = other_long_name\n".repeat(2000), true],
  ["nested quotes", "> ".repeat(5000), false],
  ["nested lists", "1. ".repeat(5000), false],
  ["nested emphasis", `${"*".repeat(5000)}a${"*".repeat(5000)}`, false],
  ["many heavy paragraphs", `${"[".repeat(1500)}\n\n`.repeat(30), false],
  ["a book", "word ".repeat(30_000), false],
])("%s", (_, text, quick) => {
  expect(isQuickToParse(text)).toBe(quick);
});
