import { expect, test } from "vitest";
import { clashingIds, extract, graft, insertInto, NOTHING, relink } from "./edits";
import { ORIGIN, PITCH } from "./geometry";
import { layOut } from "./layout";
import { chain, graph, parentsIn, task } from "./samples";

test("inserting reroutes the connection and makes room", () => {
  const document = graph(...layOut(chain(3)), task("new", [], { position: { x: 140, y: 0 } }));
  const inserted = insertInto(document, { source: "t0", target: "t1" }, "new");
  expect(parentsIn(inserted)).toEqual({ t0: [], new: ["t0"], t1: ["new"], t2: ["t1"] });
  expect(inserted.tasks.map((task) => (task.position?.x ?? 0) / PITCH.x)).toEqual([0, 2, 3, 1]);
});

const SOURCE = {
  ...graph(
    task("A"),
    task("B", ["A"], { agent_id: "critic", prompt_template: "A tone for {{ topic }}" }),
    task("C", ["B"], { input_from: { b: "B" } }),
  ),
  agents: [{ id: "critic", role: "Harsh" }, { id: "idle" }],
  variables: [{ name: "topic" }, { name: "tone" }],
};
const PART = extract(SOURCE, { ...NOTHING, tasks: ["B", "C"] });

test("a copy carries just the agents, variables and connections of its tasks", () => {
  expect(parentsIn(PART)).toEqual({ B: [], C: ["B"] });
  expect([PART.agents, PART.variables]).toEqual([[SOURCE.agents[0]], [{ name: "topic" }]]);
});

test("copies get free ids and point at each other", () => {
  const ids = clashingIds(SOURCE, PART);
  expect(PART.tasks.map((task) => relink(task, ids))[1]).toMatchObject({
    id: "C_2",
    depends_on: ["B_2"],
    input_from: { b: "B_2" },
  });
});

test("a different agent of the same id is added once, under a new id", () => {
  const host = { ...graph(), agents: [{ id: "critic", role: "Kind" }] };
  const once = graft(host, PART, ORIGIN).document;
  expect(once.tasks[0]).toMatchObject({ agent_id: "critic_2" });
  expect(graft({ ...once, tasks: [] }, PART, ORIGIN).document.agents).toEqual([
    host.agents[0],
    { id: "critic_2", role: "Harsh" },
  ]);
});
