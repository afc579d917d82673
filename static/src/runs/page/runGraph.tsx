import { createContext, type ReactNode, use, useMemo } from "react";
import { setAddress, useAddress } from "../../app/address";
import { type Document, type Task, titleOf } from "../../graph/document";

/** The graph that a run uses, and the task of it that the address selects. */
interface RunGraph {
  document: Document;
  definitions: Map<string, Task>;
  titleById: (id: string) => string;
  selectedId: string | null;
  select: (id: string | null) => void;
}

const RunGraphContext = createContext<RunGraph | null>(null);

export const useRunGraph = () => use(RunGraphContext) as RunGraph;

const select = (id: string | null) => setAddress(id === null ? {} : { task: id });

export function RunGraphProvider({ document, children }: { document: Document; children: ReactNode }) {
  const wanted = useAddress().get("task");
  const definitions = useMemo(() => new Map(document.tasks.map((task) => [task.id, task])), [document]);
  const value = useMemo(
    () => ({
      document,
      definitions,
      titleById: (id: string) => titleOf(definitions.get(id) ?? { id }),
      selectedId: wanted !== null && definitions.has(wanted) ? wanted : null,
      select,
    }),
    [document, definitions, wanted],
  );
  return <RunGraphContext value={value}>{children}</RunGraphContext>;
}
