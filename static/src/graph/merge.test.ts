import fc from "fast-check";
import { expect, test } from "vitest";
import { cycleClosedBy, findCycle } from "./cycles";
import { diff } from "./diff";
import { type Document, idMaker, same, type Task } from "./document";
import { changeTask, connect, remove } from "./edits";
import { merge, type Side } from "./merge";
import { graph, parentsIn, task } from "./samples";
import { buildTopology } from "./topology";

const BASE = graph(task("A"), task("B"), task("C", ["A"]));
const set = (document: Document, id: string, keys: Partial<Task>) =>
  changeTask(document, id, (task) => ({ ...task, ...keys }));

function settled(base: Document, mine: Document, theirs: Document, side: Side) {
  const { conflicts } = merge(base, mine, theirs);
  return merge(base, mine, theirs, new Map(conflicts.map(({ key }) => [key, side]))).document;
}

test("different tasks, fields and connections merge without a question", () => {
  const mine = connect(set(BASE, "A", { title: "Mine", position: { x: 1, y: 1 } }), {
    source: "B",
    target: "C",
  });
  const theirs = remove(set(BASE, "A", { prompt_template: "Theirs", position: { x: 2, y: 2 } }), {
    connections: [{ source: "A", target: "C" }],
  });
  const { document, conflicts } = merge(BASE, mine, theirs);
  expect(conflicts).toEqual([]);
  expect(document.tasks[0]).toMatchObject({
    title: "Mine",
    prompt_template: "Theirs",
    position: { x: 1, y: 1 },
  });
  expect(parentsIn(document).C).toEqual(["B"]);
});

test("one field changed twice is a conflict that either side can win", () => {
  const [mine, theirs] = [set(BASE, "A", { prompt_template: "1" }), set(BASE, "A", { prompt_template: "2" })];
  expect(merge(BASE, mine, theirs).conflicts).toMatchObject([
    { subject: "Task “A”: prompt template", mine: "1", theirs: "2" },
  ]);
  expect(settled(BASE, mine, theirs, "mine")).toMatchObject(mine);
  expect(settled(BASE, mine, theirs, "theirs")).toMatchObject(theirs);
});

test("an empty value is not a change from one that the server left out", () => {
  const { document, conflicts } = merge(
    BASE,
    set(BASE, "A", { title: "" }),
    set(BASE, "A", { title: "New" }),
  );
  expect([document.tasks[0]?.title, conflicts]).toEqual(["New", []]);
});

test("deleting asks only if the other side edited the task or built on it", () => {
  const deleted = remove(BASE, { tasks: ["B"] });
  expect(merge(BASE, set(BASE, "B", { position: { x: 5, y: 5 } }), deleted).conflicts).toEqual([]);
  expect(merge(BASE, deleted, set(BASE, "B", { title: "Edited" })).conflicts).toHaveLength(1);
  const builtOn = connect(BASE, { source: "B", target: "C" });
  expect(parentsIn(settled(BASE, builtOn, deleted, "mine"))).toEqual({ A: [], B: [], C: ["A", "B"] });
  expect(parentsIn(settled(BASE, builtOn, deleted, "theirs"))).toEqual({ A: [], C: ["A"] });
});

test("two halves of a cycle are a conflict", () => {
  const [mine, theirs] = [
    connect(BASE, { source: "C", target: "B" }),
    connect(BASE, { source: "B", target: "A" }),
  ];
  expect(merge(BASE, mine, theirs).conflicts).toMatchObject([
    { subject: expect.stringContaining("A → C → B → A"), mine: "Keep C → B", theirs: "Keep B → A" },
  ]);
  expect(parentsIn(settled(BASE, mine, theirs, "theirs"))).toEqual(parentsIn(theirs));
});

test("two new tasks that got the same id are both kept", () => {
  const mine = graph(...BASE.tasks, task("task_1", ["A"]), task("next", ["task_1"]));
  const { document, conflicts } = merge(BASE, mine, graph(...BASE.tasks, task("task_1", ["B"])));
  expect(conflicts).toEqual([]);
  expect(parentsIn(document)).toMatchObject({ task_1: ["B"], task_2: ["A"], next: ["task_2"] });
});

test("an alias may be called __proto__ or constructor", () => {
  const aliased = (alias: string) => set(BASE, "C", { input_from: Object.fromEntries([[alias, "A"]]) });
  const { document } = merge(BASE, aliased("__proto__"), aliased("constructor"));
  expect(Object.entries(document.tasks[2]?.input_from ?? {})).toEqual([
    ["__proto__", "A"],
    ["constructor", "A"],
  ]);
});

const step = fc.tuple(
  fc.constantFrom("add", "delete", "connect", "connect", "connect", "cut", "title"),
  fc.nat(),
  fc.nat(),
);

function played(start: Document, steps: [string, number, number][]): Document {
  return steps.reduce((document, [kind, a, b]) => {
    const [source, target] = [a, b].map((n) => document.tasks[n % document.tasks.length]?.id);
    if (kind === "add" || !source || !target)
      return graph(...document.tasks, task(idMaker(document.tasks)("task_1"), [], { title: `${a}` }));
    if (kind === "delete") return remove(document, { tasks: [source] });
    if (kind === "cut") return remove(document, { connections: [{ source, target }] });
    if (kind === "title") return set(document, source, { title: `${b}` });
    return cycleClosedBy(buildTopology(document.tasks), { source, target })
      ? document
      : connect(document, { source, target });
  }, start);
}

test("any two histories merge into a graph that can be stored", () => {
  const history = fc.array(step, { maxLength: 12, size: "max" });
  const property = fc.property(
    history,
    history,
    history,
    fc.constantFrom<Side>("mine", "theirs"),
    (shared, own, other, side) => {
      const base = played(BASE, shared);
      const [mine, theirs] = [played(base, own), played(base, other)];
      const { tasks } = settled(base, mine, theirs, side);
      const ids = tasks.map((task) => task.id);
      expect(new Set(ids).size).toBe(ids.length);
      expect(tasks.flatMap((task) => task.depends_on ?? []).filter((id) => !ids.includes(id))).toEqual([]);
      expect(findCycle(buildTopology(tasks))).toBeNull();
      expect(same(merge(base, mine, base).document, mine)).toBe(true);
      expect(same(merge(base, base, theirs).document, theirs)).toBe(true);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("a diff names each kind of change, and draws what was removed", () => {
  const after = graph(task("B", [], { position: { x: 9, y: 9 } }), task("C", ["B"]), task("D"));
  const { tasks, connections, union } = diff(BASE, after);
  expect(Object.fromEntries(tasks)).toEqual({ A: "removed", B: "moved", C: "changed", D: "added" });
  expect([...connections.values()]).toEqual(["added", "removed"]);
  expect(parentsIn(union)).toEqual({ A: [], B: [], C: ["B", "A"], D: [] });
});
