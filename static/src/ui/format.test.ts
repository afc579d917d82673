import { expect, test } from "vitest";
import { formatAgo, formatDuration } from "./format";

test.each([
  [-3, "0 ms"],
  [999.6, "1.0 s"],
  [9960, "10 s"],
  [59_600, "1 min 0 s"],
  [3_725_000, "1 h 2 min"],
])("%d ms reads %s", (milliseconds, text) => {
  expect(formatDuration(milliseconds)).toBe(text);
});

test.each([
  ["2030-01-02T12:00:30Z", "just now"],
  ["2030-01-02T11:55:00Z", "5 minutes ago"],
  ["2030-01-01T11:00:00Z", "yesterday"],
])("%s was %s", (time, text) => {
  expect(formatAgo(time, Date.parse("2030-01-02T12:00:00Z"))).toBe(text);
});
