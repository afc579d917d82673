import { expect, test } from "vitest";
import type { Document, Task } from "../../graph/document";
import type { PartName } from "../run";
import { locate } from "./place";
import { splitVerdict } from "./verdict";

test.each([
  "## Dissent\n\n",
  "**Dissent:** ",
  "**Dissent**: ",
  "**Dissent**\n",
  "DISSENT: ",
  "### **Dissent**\n",
])("dissent is found under %j", (heading) =>
  expect(splitVerdict(`Buy.\n\n${heading}Bear.`)).toEqual({ conclusion: "Buy.", dissent: "Bear." }),
);

test("a sentence about dissent stays in the conclusion", () => {
  expect(splitVerdict("Buy.\nDissent was brief.").dissent).toBe("");
});

test("each part peels one wrapper off its task, through subgraphs", () => {
  const loops = { for_each: "things", repeat: { until: "result" } };
  const inner = { name: "inner", tasks: [{ id: "Pick", votes: 3, ...loops }] };
  const outer: Task = { id: "Sub", type: "SUBGRAPH", graph: "inner", ...loops };
  const document: Document = { name: "outer", tasks: [outer], subgraphs: [{ document: inner }] };
  const kinds = ["item", "pass", "task", "item", "pass", "vote"] as const;
  const trail = kinds.map((kind): PartName => ({ kind, key: "", title: "", details: { id: "Pick" } }));
  const forms = [0, 1, 2, 3, 4, 5, 6].map((depth) => locate(document, outer, trail.slice(0, depth)).form);
  expect(forms).toEqual(["map", "repeat", "SUBGRAPH", "map", "repeat", "votes", "SINGLE"]);
});
