import { expect, test } from "vitest";
import { diff } from "./diff";
import type { Document, Task } from "./document";
import { changeTask, connect, extract, graft, insertInto, NOTHING, relink, remove } from "./edits";
import { ORIGIN, overlap, taskBox } from "./geometry";
import { layOut } from "./layout";
import { merge } from "./merge";
import { withPin } from "./pins";
import { graph, task } from "./samples";

const pin = (version: number) => ({ version, document: { name: "inner", tasks: [task(`v${version}`)] } });
const crew = (...members: string[]) => ({ team: { leader: "lead", members } });

const BASE: Document = {
  ...graph(
    task("If", [], { type: "CONDITION", expression: "limit > 1" }),
    task("Yes", ["If"], { type: "SUBGRAPH", graph: "inner", when: { If: true }, fallback: "Spare" }),
    task("Spare", [], { type: "TEAM", ...crew("ann") }),
  ),
  agents: [{ id: "lead" }, { id: "ann" }, { id: "idle" }],
  variables: [{ name: "limit" }],
  subgraphs: [pin(1)],
};
const BRANCH = { source: "If", target: "Yes" };
const find = ({ tasks }: Document, id: string) => tasks.find((task) => task.id === id);
const set = (id: string, keys: Partial<Task>) =>
  changeTask(BASE, id, (task) => ({ ...task, ...keys }) as Task);

test("a guard comes and goes with its connection", () => {
  expect(find(connect(BASE, BRANCH, ["false"]), "Yes")?.when).toEqual({ If: [true, false] });
  expect(find(connect(BASE, BRANCH), "Yes")?.when).toEqual({});
  expect(find(remove(BASE, { connections: [BRANCH] }), "Yes")).toMatchObject({ when: {}, fallback: "Spare" });
  const alone = find(remove(BASE, { tasks: ["If", "Spare"] }), "Yes");
  expect([alone?.when, alone?.fallback]).toEqual([{}, undefined]);
});

test("a task inserted into a branch leaves its target on that branch", () => {
  const more = { ...BASE, tasks: [...BASE.tasks, task("New"), task("Other")] };
  const guards = (document: Document) =>
    ["New", "Yes"].map((id) => find(insertInto(document, BRANCH, "New"), id)?.when);
  expect(guards(more)).toEqual([{ If: true }, {}]);
  expect(guards(connect(more, { source: "Other", target: "Yes" }))).toEqual([{ If: true }, { If: true }]);
});

test("a copy brings what its tasks need, and changes nothing that is already here", () => {
  const part = extract(BASE, { ...NOTHING, tasks: ["If", "Yes", "Spare"] });
  const host = { ...graph(), agents: [{ id: "ann", role: "Another" }], subgraphs: [pin(2)] };
  const pasted = graft(host, part, ORIGIN).document;
  expect(pasted).toMatchObject({
    agents: [{ id: "ann" }, { id: "lead" }, { id: "ann_2" }],
    variables: BASE.variables,
    subgraphs: [pin(2), { version: 1, document: { name: "inner_2" } }],
    tasks: [{}, { graph: "inner_2" }, crew("ann_2")],
  });
  const ids = new Map([
    ["If", "If_2"],
    ["Spare", "Spare_2"],
  ]);
  expect(relink(part.tasks[1] as Task, ids)).toMatchObject({ when: { If_2: true }, fallback: "Spare_2" });
  expect(extract(BASE, { ...NOTHING, tasks: ["If"] }).subgraphs).toEqual([]);
});

test("members merge as a set, and a pin is taken whole", () => {
  const merged = merge(BASE, set("Spare", crew("ann", "bob")), withPin(set("Spare", crew("cy")), pin(2)));
  expect(merged).toMatchObject({
    conflicts: [],
    document: { subgraphs: [pin(2)], tasks: [{}, {}, crew("cy", "bob")] },
  });
  expect(merge(BASE, withPin(BASE, pin(2)), withPin(BASE, pin(3))).conflicts).toMatchObject([
    { subject: "Subgraph “inner”", mine: "Version 2", theirs: "Version 3" },
  ]);
});

test("a merge keeps a pin that one side dropped and the other came to need", () => {
  const more = { ...BASE, tasks: [...BASE.tasks, task("Too", [], { type: "SUBGRAPH", graph: "inner" })] };
  expect(merge(BASE, remove(BASE, { tasks: ["Yes"] }), more).document.subgraphs).toEqual([pin(1)]);
});

test("a diff names the setting inside a group, and what a pin changed", () => {
  const { differences } = diff(BASE, withPin(set("Spare", crew("bob")), pin(2)));
  expect(differences.map(({ fields }) => fields.map(Object.values))).toEqual([
    [["team: members", "ann", "bob"]],
    [
      ["version", "1", "2"],
      ["Task “v2”", "", "added"],
      ["Task “v1”", "", "removed"],
    ],
  ]);
});

test.each([3, 500])(
  "a layout of %i leaves room for tall conditions, and survives a loop of fallbacks",
  (count) => {
    const choices = [..."abcdefghij"];
    const conditions = Array.from({ length: count }, (_, n) =>
      task(`c${n}`, [], n % 2 ? {} : { type: "CONDITION", choices }),
    );
    const loop = [task("A", [], { fallback: "B" }), task("B", [], { fallback: "A" })];
    const boxes = layOut([...conditions, ...loop, ...BASE.tasks]).map(taskBox);
    expect(boxes.filter((box) => boxes.some((other) => other !== box && overlap(box, other)))).toEqual([]);
    expect(boxes.at(-1)?.x).toBeGreaterThan(boxes.at(-2)?.x as number);
  },
);
