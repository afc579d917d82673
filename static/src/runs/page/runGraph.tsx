import { useQuery } from "@tanstack/react-query";
import { createContext, type ReactNode, use, useCallback, useMemo, useState } from "react";
import { api } from "../../api/client";
import { setAddress, useAddress } from "../../app/address";
import { type Document, type Task, titleOf } from "../../graph/document";
import { describeWait, type WaitOf, waitsIn } from "../../steering/waiting";
import { useRunState } from "../live/liveRun";
import type { RunState } from "../live/state";
import { withGrowthPlaced } from "./drawing";

/** The graph that a run uses, and the task of it that the address selects. */
interface RunGraph {
  document: Document;
  definitions: Map<string, Task>;
  titleById: (id: string) => string;
  waitOf: WaitOf;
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
  const waitOf = useMemo(() => waitsIn(document.tasks), [document]);
  const titleById = useCallback((id: string) => titleOf(definitions.get(id) ?? { id }), [definitions]);
  const isKnown = useRunState(({ tasks }) => wanted !== null && tasks.has(wanted) && definitions.has(wanted));
  const value = useMemo(
    () => ({
      document,
      definitions,
      titleById,
      waitOf,
      selectedId: isKnown ? wanted : null,
      selectedPart,
      select,
    }),
    [document, definitions, titleById, waitOf, isKnown, wanted, selectedPart],
  );
  return <RunGraphContext value={value}>{children}</RunGraphContext>;
}

/** Gives a few words on what a task waits for, or none unless it is pending. */
export function useWaitWording() {
  const { definitions, waitOf, titleById } = useRunGraph();
  return useCallback(
    (id: string, state: RunState) => {
      const task = definitions.get(id);
      return task && state.tasks.get(id)?.status === "pending"
        ? describeWait(waitOf(task, state), titleById)
        : "";
    },
    [definitions, waitOf, titleById],
  );
}
