import { expect, test } from "vitest";
import { describeCost, formatDollars, parseDollars } from "./money";

test("a small or unknown cost never reads as zero", () => {
  const shown = [0, 0.0000066, 0.01234, 0.5, 0.9999, 1234.567].map(formatDollars);
  expect(shown).toEqual(["$0.00", "$0.0000066", "$0.0123", "$0.50", "$1.00", "$1,234.57"]);
  expect(describeCost({ cost_usd: null, unpriced_calls: 1 })).toBe("unknown");
  expect(describeCost({ cost_usd: 2, unpriced_calls: 1 })).toBe("at least $2.00");
});

test("amounts are read as people type them", () => {
  const typed = ["", "$ 2.50", "2,5", "0,125", "1,500", "1,500.25", ".5"];
  expect(typed.map(parseDollars)).toEqual([undefined, 2.5, 2.5, 0.125, 1500, 1500.25, 0.5]);
  for (const text of ["-1", "lots", "1.500,25"]) expect(() => parseDollars(text)).toThrow("not an amount");
});
