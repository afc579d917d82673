/** Turns a document into React Flow's nodes and edges, reusing each one that has not changed. */

import { type Edge, type Node, type NodeHandle, Position } from "@xyflow/react";
import { useMemo, useState } from "react";
import { outcomesOf } from "../graph/branches";
import { castOf } from "../graph/cast";
import type { Change, Diff } from "../graph/diff";
import {
  type Connection,
  connectionKey,
  connectionsAlong,
  type Document,
  type Note,
  type Task,
} from "../graph/document";
import type { Selection } from "../graph/edits";
import { type Box, CARD, noteBox, outputTop, portTop, taskBox } from "../graph/geometry";
import { ancestorsOf, descendantsOf, type Topology } from "../graph/topology";
import { type Branch, useBranchLines } from "./branchLines";
import { outcomeHandle } from "./OutcomePorts";

export interface Marks {
  /** A chain of tasks to light up, such as a failure and what it blocked. */
  path?: readonly string[];
  critical?: readonly string[];
  cycle?: readonly string[] | null;
  /** The connection that a dragged task would be inserted into. */
  insertion?: Connection | null;
  problems?: ReadonlyMap<string, readonly string[]>;
  diff?: Diff;
}

type Mark = "cycle" | "path" | "critical" | "insertion" | "upstream" | "downstream" | Change;

export type TaskNode = Node<
  { task: Task; mark?: Mark; change?: Change; problems?: string; spareModels?: boolean },
  "task"
>;
export type NoteNode = Node<{ note: Note }, "note">;
export type CanvasNode = TaskNode | NoteNode;
type Line = Connection & Partial<Branch> & { mark?: Mark; foot?: number };
export type CanvasEdge = Edge<Line, "connection" | "fallback"> & { data: Line };

// React Flow puts ids into CSS selectors unescaped, and a note may share its id with a task.
export const taskNodeId = (id: string) => `task:${encodeURIComponent(id)}`;
export const noteNodeId = (id: string) => `note:${encodeURIComponent(id)}`;
export const idInDocument = (nodeId: string) => decodeURIComponent(nodeId.slice(nodeId.indexOf(":") + 1));
export const isTaskNode = (nodeId: string) => nodeId.startsWith("task:");

const PORT = { y: CARD.height / 2 - 6, width: 12, height: 12 };
const HANDLES: NodeHandle[] = [
  { ...PORT, type: "target", position: Position.Left, x: -6 },
  { ...PORT, type: "source", position: Position.Right, x: CARD.width - 6 },
];

function handlesOf(task: Task): NodeHandle[] {
  const outcomes = outcomesOf(task);
  if (!outcomes.length) return HANDLES;
  const [input, output] = HANDLES as [NodeHandle, NodeHandle];
  const ports = outcomes.map((_, row) => ({ ...output, id: outcomeHandle(row), y: portTop(row) - 6 }));
  return [input, { ...output, y: outputTop(task) - 6 }, ...ports];
}

export const placement = ({ x, y, width, height }: Box) => ({
  position: { x, y },
  width,
  height,
  measured: { width, height },
});

function sameData(a: Record<string, unknown>, b: Record<string, unknown>) {
  for (const key in a) if (a[key] !== b[key]) return false;
  return true;
}

/** Maps items to elements, and builds one again only if its selection or data has changed. */
function reuser<T extends { selected?: boolean; data: Record<string, unknown> }>() {
  let cache = new Map<string, T>();
  return (
    fill: (add: (key: string, selected: boolean, data: T["data"], build: () => object) => void) => void,
  ) => {
    const next = new Map<string, T>();
    fill((key, selected, data, build) => {
      const old = cache.get(key);
      const reusable = old?.selected === selected && sameData(old.data, data);
      next.set(key, reusable ? old : ({ ...build(), selected, data } as T));
    });
    cache = next;
    return [...next.values()];
  };
}

export function useElements(
  { tasks, notes, agents }: Document,
  topology: Topology,
  selection: Selection,
  marks: Marks,
) {
  const { path, critical, cycle, insertion, problems, diff } = marks;
  const focus = selection.tasks.length === 1 && !diff && !path?.length ? selection.tasks[0] : undefined;
  const relatives = useMemo(
    () =>
      focus === undefined ? null : { up: ancestorsOf(topology, focus), down: descendantsOf(topology, focus) },
    [topology, focus],
  );

  const [reuseNotes] = useState(reuser<CanvasNode>);
  const [reuseTasks] = useState(reuser<CanvasNode>);
  const nodes = useMemo(() => {
    const [inCycle, onPath, isCritical] = [new Set(cycle), new Set(path), new Set(critical)];
    const [selectedTasks, selectedNotes] = [new Set(selection.tasks), new Set(selection.notes)];
    const markOf = (id: string): Mark | undefined => {
      if (inCycle.has(id)) return "cycle";
      if (onPath.has(id)) return "path";
      if (isCritical.has(id)) return "critical";
      if (relatives?.up.has(id)) return "upstream";
      return relatives?.down.has(id) ? "downstream" : undefined;
    };
    const noteNodes = reuseNotes((add) => {
      for (const note of notes ?? []) {
        const id = noteNodeId(note.id);
        add(id, selectedNotes.has(note.id), { note }, () => ({
          id,
          type: "note",
          zIndex: -1,
          ...placement(noteBox(note)),
        }));
      }
    });
    const withSpares = new Set(agents?.filter((agent) => agent.fallback_models?.length).map(({ id }) => id));
    const taskNodes = reuseTasks((add) => {
      for (const task of tasks) {
        const data = {
          task,
          mark: markOf(task.id),
          change: diff?.tasks.get(task.id),
          problems: problems?.get(task.id)?.join("\n"),
          spareModels: withSpares.size > 0 && castOf(task).some((id) => withSpares.has(id)),
        };
        add(task.id, selectedTasks.has(task.id), data, () => ({
          id: taskNodeId(task.id),
          type: "task",
          handles: handlesOf(task),
          ...placement(taskBox(task)),
        }));
      }
    });
    return noteNodes.concat(taskNodes);
  }, [
    reuseNotes,
    reuseTasks,
    tasks,
    notes,
    agents,
    selection,
    relatives,
    cycle,
    path,
    critical,
    problems,
    diff,
  ]);

  const lines = useBranchLines(tasks, topology);
  const [reuseEdges] = useState(reuser<CanvasEdge>);
  const edges = useMemo(() => {
    const selected = new Set(selection.connections.map(connectionKey));
    const marked = new Map<string, Mark>(diff?.connections);
    for (const connection of connectionsAlong(critical ?? []))
      marked.set(connectionKey(connection), "critical");
    for (const connection of connectionsAlong(path ?? [])) marked.set(connectionKey(connection), "path");
    for (const connection of connectionsAlong(cycle ?? [])) marked.set(connectionKey(connection), "cycle");
    if (insertion) marked.set(connectionKey(insertion), "insertion");
    const relation = (source: string, target: string) => {
      if (target === focus || relatives?.up.has(target)) return "upstream";
      return source === focus || relatives?.down.has(source) ? "downstream" : undefined;
    };
    return reuseEdges((add) => {
      for (const [child, parents] of topology.parents.entries()) {
        for (const parent of parents) {
          const [source, target] = [topology.ids[parent], topology.ids[child]] as [string, string];
          const id = connectionKey({ source, target });
          const { label, handle, drops } = lines.branches.get(id) ?? {};
          add(
            id,
            selected.has(id),
            { source, target, label, handle, drops, mark: marked.get(id) ?? relation(source, target) },
            () => ({
              id,
              type: "connection",
              source: taskNodeId(source),
              target: taskNodeId(target),
              sourceHandle: handle,
              ariaLabel: `${source} to ${target}${label ? `, if ${label}` : ""}`,
              // A drag that starts beside an output is far more often a new connection than a moved one.
              reconnectable: selected.has(id) || "target",
            }),
          );
        }
      }
      for (const line of lines.fallbacks) {
        const id = `fallback ${connectionKey(line)}`;
        add(id, false, line, () => ({
          id,
          type: "fallback",
          source: taskNodeId(line.source),
          target: taskNodeId(line.target),
          ariaLabel: `${line.source} falls back on ${line.target}`,
          selectable: false,
          reconnectable: false,
        }));
      }
    });
  }, [reuseEdges, topology, lines, selection, focus, relatives, cycle, path, critical, insertion, diff]);

  return { nodes, edges };
}
