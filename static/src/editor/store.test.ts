import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { changeTask, connect, remove } from "../graph/edits";
import { layOut } from "../graph/layout";
import { chain, graph } from "../graph/samples";
import { edit, openGraph, redo, select, showDocument, undo, updateTask, useEditor } from "./store";

const { getState } = useEditor;
const titles = () => getState().document.tasks.map((task) => task.title);

beforeEach(() => {
  vi.useFakeTimers();
  openGraph("id", graph(...layOut(chain(2))));
});
afterEach(() => vi.useRealTimers());

test("typing is one undo step until a pause", () => {
  for (const title of ["a", "ab"]) updateTask("t0", { title });
  vi.advanceTimersByTime(5000);
  updateTask("t0", { title: "abc" });
  undo();
  expect(titles()[0]).toBe("ab");
  undo();
  expect(titles()[0]).toBeUndefined();
  redo();
  expect(titles()[0]).toBe("ab");
});

test("an edit that makes a cycle changes nothing", () => {
  const { document } = getState();
  expect(edit("Connect", (document) => connect(document, { source: "t1", target: "t0" }))).toBe(false);
  expect(getState()).toMatchObject({ document, past: [], cycle: ["t0", "t1", "t0"] });
});

test("undo leaves another tab's work alone", () => {
  updateTask("t0", { title: "Mine" });
  showDocument(changeTask(getState().document, "t1", (task) => ({ ...task, title: "Theirs" })));
  undo();
  expect(titles()).toEqual([undefined, "Theirs"]);
  redo();
  expect(titles()).toEqual(["Mine", "Theirs"]);
});

test("a deleted task leaves the selection, and undo brings both back", () => {
  select({ tasks: ["t0"] });
  edit("Delete", (document) => remove(document, { tasks: ["t0"] }));
  expect(getState().selection.tasks).toEqual([]);
  undo();
  expect(getState().selection.tasks).toEqual(["t0"]);
});
