import fc from "fast-check";
import { expect, test } from "vitest";
import { inPort, outPort, overlap, PITCH, taskBox } from "./geometry";
import { layOut, placeMissing } from "./layout";
import { connectionNear, obstaclesOf, routeBetween } from "./routing";
import { chain, graph, task } from "./samples";
import { buildTopology, layersOf } from "./topology";

test("a layout has a column for each layer, and no card covers another", () => {
  const links = fc.array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: 100, size: "max" });
  const property = fc.property(links, (lists) => {
    const tasks = layOut(
      lists.map((list, n) => task(`t${n}`, n ? list.map((parent) => `t${parent % n}`) : [])),
    );
    const boxes = tasks.map(taskBox);
    for (const [depth, layer] of layersOf(buildTopology(tasks)).entries()) {
      expect(new Set(layer.map((number) => boxes[number]?.x))).toEqual(new Set([depth * PITCH.x]));
    }
    expect(boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b)))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});

test("the largest graph can be laid out", () => {
  expect(layOut(chain(10_000)).at(-1)?.position).toEqual({ x: 9999 * PITCH.x, y: 0 });
});

test("only tasks without a position are placed, clear of the others", () => {
  const fixed = task("__proto__", [], { position: { x: 40, y: 60 } });
  const placed = placeMissing(graph(fixed, task("B", ["__proto__"])));
  expect(placed.tasks[0]).toBe(fixed);
  expect(placed.tasks[1]?.position).toEqual({ x: 40 + PITCH.x, y: 60 });
  expect(placeMissing(placed)).toBe(placed);
});

test("a shortcut goes around the card in its way, and is found there", () => {
  const row = [task("A"), task("B", ["A"]), task("C", ["A", "B"])].map((task, n) => ({
    ...task,
    position: { x: n * PITCH.x, y: 0 },
  }));
  const route = routeBetween(outPort({ x: 0, y: 0 }), inPort({ x: 2 * PITCH.x, y: 0 }), obstaclesOf(row));
  expect(route.map(([, , , end]) => end)).toEqual([
    { x: 300, y: -20 },
    { x: 520, y: -20 },
    { x: 600, y: 40 },
  ]);
  expect(connectionNear(row, { x: 400, y: -25 })).toEqual({ source: "A", target: "C" });
  expect(connectionNear(row, { x: 400, y: 200 })).toBeNull();
});
