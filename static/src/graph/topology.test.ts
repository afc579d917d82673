import { expect, test } from "vitest";
import cases from "../../../tests/editor/cycle_cases.json";
import { cycleClosedBy, findCycle } from "./cycles";
import { connect, remove } from "./edits";
import { chain, graph, task } from "./samples";
import { ancestorsOf, buildTopology, descendantsOf, layersOf, topologyOf } from "./topology";

test.each(cases)("the server's cycle: $name", ({ tasks, connection, replaces, cycle }) => {
  const document = remove(graph(...tasks), { connections: replaces ? [replaces] : [] });
  expect(findCycle(buildTopology(connect(document, connection).tasks))).toEqual(cycle);
  expect(cycleClosedBy(buildTopology(document.tasks), connection)).toEqual(cycle);
});

test("a chain of 10,000 tasks overflows no stack", () => {
  const topology = buildTopology(chain(10_000).reverse());
  expect(findCycle(topology)).toBeNull();
  expect(cycleClosedBy(topology, { source: "t9999", target: "t0" })).toHaveLength(10_001);
  expect(layersOf(topology)).toHaveLength(10_000);
  expect(ancestorsOf(topology, "t9999").size).toBe(9999);
});

test("relatives and layers follow the data", () => {
  const topology = buildTopology([task("C", ["A", "B", "B"]), task("B", ["A"]), task("A"), task("X")]);
  expect(ancestorsOf(topology, "C")).toEqual(new Set(["A", "B"]));
  expect(descendantsOf(topology, "B")).toEqual(new Set(["C"]));
  expect(layersOf(topology)).toEqual([[2, 3], [1], [0]]);
});

test("typing keeps the topology, and connecting replaces it", () => {
  const tasks = chain(3);
  const before = topologyOf(tasks);
  expect(topologyOf(tasks.map((task) => ({ ...task, title: "new" })))).toBe(before);
  expect(topologyOf(connect(graph(...tasks), { source: "t0", target: "t2" }).tasks).parents[2]).toEqual([
    1, 0,
  ]);
});
