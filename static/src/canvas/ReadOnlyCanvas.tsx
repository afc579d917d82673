import { ReactFlowProvider } from "@xyflow/react";
import { type ReactNode, useEffect, useEffectEvent, useMemo } from "react";
import type { Diff } from "../graph/diff";
import type { Document } from "../graph/document";
import { NOTHING } from "../graph/edits";
import { taskBox } from "../graph/geometry";
import { placeMissing } from "../graph/layout";
import { useCamera } from "./camera";
import { GraphCanvas } from "./GraphCanvas";
import type { TaskStates } from "./taskStates";

interface ReadOnlyCanvasProps {
  document: Document;
  states?: TaskStates;
  /** Brought into view whenever it changes. */
  selectedId: string | null;
  onSelect(id: string | null): void;
  /** Task ids in the order that data flows, lit up with the connections between them. */
  path?: readonly string[];
  diff?: Diff;
  children?: ReactNode;
}

function Picture({ document: given, selectedId, onSelect, ...rest }: ReadOnlyCanvasProps) {
  const camera = useCamera();
  const document = useMemo(() => placeMissing(given), [given]);
  const selection = useMemo(
    () => ({ ...NOTHING, tasks: selectedId === null ? [] : [selectedId] }),
    [selectedId],
  );
  const reveal = useEffectEvent((id: string | null) => {
    const task = document.tasks.find((task) => task.id === id);
    if (task) camera.reveal(taskBox(task));
  });
  useEffect(() => reveal(selectedId), [selectedId]);
  return (
    <GraphCanvas
      document={document}
      selection={selection}
      onSelect={({ tasks }) => onSelect(tasks.at(-1) ?? null)}
      {...rest}
    />
  );
}

/** A graph to look at. It fills its parent, which must have a size. */
export function ReadOnlyCanvas(props: ReadOnlyCanvasProps) {
  return (
    <ReactFlowProvider>
      <Picture {...props} />
    </ReactFlowProvider>
  );
}
