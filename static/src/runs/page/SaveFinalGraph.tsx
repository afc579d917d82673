import { useMutation } from "@tanstack/react-query";
import { Save } from "lucide-react";
import { useLocation } from "wouter";
import { api } from "../../api/client";
import type { Document } from "../../graph/document";
import { layOut } from "../../graph/layout";
import { createGraph, titleOfGraph } from "../../home/graphs";
import { Button } from "../../ui/Button";
import { toastError } from "../../ui/toasts";
import { useRun } from "../live/liveRun";
import { editorPath } from "../run";
import { usePlansMade } from "./runGraph";

/** Offered once a run that a planner changed has ended. */
export function SaveFinalGraph() {
  const { id, finished_at, rehearsal } = useRun();
  const [, navigate] = useLocation();
  const save = useMutation({
    async mutationFn() {
      const final = await api.get<Document>(`runs/${id}/final-graph/`);
      const title = `${[...titleOfGraph(final)].slice(0, 150).join("")} (as ${rehearsal ? "rehearsed" : "planned"})`;
      return createGraph({ ...final, title, tasks: layOut(final.tasks) });
    },
    onSuccess: (graph) => navigate(editorPath(graph.id)),
    onError: toastError,
  });
  if (!usePlansMade() || !finished_at) return null;
  return (
    <div className="panel-section stack">
      <div>
        <Button icon={Save} busy={save.isPending} onClick={() => save.mutate()}>
          Save the final graph as a new one
        </Button>
      </div>
      <p className="muted small">
        It has the added tasks and not the dropped ones, and runs with no more planning.
      </p>
    </div>
  );
}
