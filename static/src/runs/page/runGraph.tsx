import { useQuery } from "@tanstack/react-query";
import { createContext, type ReactNode, use, useMemo, useState } from "react";
import { api } from "../../api/client";
import { setAddress, useAddress } from "../../app/address";
import { type Document, type Task, titleOf } from "../../graph/document";
import { useRunState } from "../live/liveRun";
import { withGrowthPlaced } from "./drawing";

/** The graph that a run uses, and the task of it that the address selects. */
interface RunGraph {
  document: Document;
  definitions: Map<string, Task>;
  titleById: (id: string) => string;
  selectedId: string | null;
  /** The key of the open part of the selected task, or nothing for the task itself. */
  selectedPart: string;
  select: (id: string | null, part?: string) => void;
}

const RunGraphContext = createContext<RunGraph | null>(null);

export const useRunGraph = () => use(RunGraphContext) as RunGraph;

const select = (id: string | null, part = "") =>
  setAddress(id === null ? {} : { task: id, ...(part && { part }) });

/** How many of the graph's planners have completed. */
function usePlansIn({ tasks }: Document) {
  const planners = useMemo(() => tasks.filter(({ type }) => type === "PLANNER"), [tasks]);
  return useRunState(
    (state) => planners.filter(({ id }) => state.tasks.get(id)?.status === "completed").length,
  );
}

export const usePlansMade = () => usePlansIn(useRunGraph().document);

/** Only a planner changes a running graph, and then it adds tasks or connections as it completes. */
function useGrownDocument(first: Document) {
  const runId = useRunState(({ run }) => run.id);
  const [latest, setLatest] = useState(first);
  const plans = usePlansIn(latest);
  const { data } = useQuery({
    queryKey: ["grown", runId, plans],
    queryFn: ({ signal }) => api.get<Document>(`runs/${runId}/document/`, { signal }),
    enabled: plans > 0,
    retry: true,
    staleTime: Infinity,
    gcTime: 0,
  });
  if (data && data !== latest) setLatest(data);
  return useMemo(() => withGrowthPlaced(latest), [latest]);
}

export function RunGraphProvider({ document: first, children }: { document: Document; children: ReactNode }) {
  const document = useGrownDocument(first);
  const address = useAddress();
  const [wanted, selectedPart] = [address.get("task"), address.get("part") ?? ""];
  const definitions = useMemo(() => new Map(document.tasks.map((task) => [task.id, task])), [document]);
  const isKnown = useRunState(({ tasks }) => wanted !== null && tasks.has(wanted) && definitions.has(wanted));
  const value = useMemo(
    () => ({
      document,
      definitions,
      titleById: (id: string) => titleOf(definitions.get(id) ?? { id }),
      selectedId: isKnown ? wanted : null,
      selectedPart,
      select,
    }),
    [document, definitions, isKnown, wanted, selectedPart],
  );
  return <RunGraphContext value={value}>{children}</RunGraphContext>;
}
