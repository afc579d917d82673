/** Dragging and resizing. The document changes once, on release, so a whole drag is one undo step. */

import type { NodeChangeset } from "@xyflow/react";
import { useCallback, useRef, useState } from "react";
import { type CanvasNode, idInDocument, isTaskNode, noteNodeId, taskNodeId } from "../../canvas/elements";
import type { Connection, Document, Point } from "../../graph/document";
import { insertInto } from "../../graph/edits";
import { type Box, centreOf, noteBox, taskBox } from "../../graph/geometry";
import { connectionNear } from "../../graph/routing";
import { topologyOf } from "../../graph/topology";
import { announce } from "../../ui/announcer";
import { edit, useEditor } from "../store";

type Moving = ReadonlyMap<string, Partial<Box>>;

const STILL: Moving = new Map();

/** Only a lone task with no connections is inserted, so that rearranging a graph never rewires it. */
function insertionFor(moving: Moving) {
  const [[nodeId, box] = ["", {}]] = moving;
  if (moving.size !== 1 || !isTaskNode(nodeId)) return null;
  const id = idInDocument(nodeId);
  const { tasks } = useEditor.getState().document;
  const { numbers, parents, children } = topologyOf(tasks);
  const number = numbers.get(id) ?? -1;
  if (parents[number]?.length || children[number]?.length || tasks.some((task) => task.fallback === id))
    return null;
  const connection = connectionNear(tasks, centreOf({ ...taskBox({}), ...box }), id);
  return connection && { connection, id };
}

function settle(document: Document, moving: Moving): Document {
  const tasks = document.tasks.map((task) => {
    const change = moving.get(taskNodeId(task.id));
    return change ? { ...task, position: change as Point } : task;
  });
  const notes = document.notes?.map((note) => {
    const change = moving.get(noteNodeId(note.id));
    const { x, y, width, height } = { ...noteBox(note), ...change };
    return change ? { ...note, position: { x, y }, width, height } : note;
  });
  return { ...document, tasks, notes };
}

export function useMoving(onInsertion: (connection: Connection | null) => void) {
  const [moving, setMoving] = useState(STILL);
  const latest = useRef(STILL);
  const onNodesChange = useCallback(
    (changes: NodeChangeset<CanvasNode>) => {
      const next = new Map(latest.current);
      let active: boolean | undefined;
      for (const change of changes) {
        if (change.type === "position") {
          next.set(change.id, { ...change.position });
          active = change.dragging;
        } else if (change.type === "dimensions" && change.resizing !== undefined) {
          next.set(change.id, { ...change.dimensions });
          active = change.resizing;
        }
      }
      if (active === undefined) return;
      const insertion = insertionFor(next);
      latest.current = active ? next : STILL;
      setMoving(latest.current);
      onInsertion((active && insertion?.connection) || null);
      if (active) return;
      if (!insertion) return void edit("Move", (document) => settle(document, next));
      const { id, connection } = insertion;
      edit(`Insert ${id}`, (document) => insertInto(settle(document, next), connection, id));
      announce(`Inserted ${id} between ${connection.source} and ${connection.target}`);
    },
    [onInsertion],
  );
  return { moving, onNodesChange };
}
