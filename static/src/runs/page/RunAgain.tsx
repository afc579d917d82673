import { useMutation } from "@tanstack/react-query";
import { RotateCw } from "lucide-react";
import { useLocation } from "wouter";
import { api } from "../../api/client";
import type { Schemas } from "../../api/types";
import { Button } from "../../ui/Button";
import { toastError } from "../../ui/toasts";
import { useRun } from "../live/liveRun";
import { RunDialog } from "../RunDialog";
import { editorPath } from "../run";

/** Starts the graph as it is now, with this run's inputs. */
export function RunAgain() {
  const run = useRun();
  const [, navigate] = useLocation();
  const graph = useMutation({
    mutationFn: () => api.get<Schemas["Graph"]>(`graphs/${run.graph_id}/`),
    onError: toastError,
  });
  return (
    <>
      <Button
        variant={run.status === "completed" ? "primary" : undefined}
        icon={RotateCw}
        onClick={() => graph.mutate()}
      >
        Run again
      </Button>
      {graph.data && (
        <RunDialog
          graphId={run.graph_id}
          document={graph.data.document}
          inputs={run.inputs}
          preferRehearsal={run.rehearsal && !run.replay}
          onShowTask={(id) => navigate(editorPath(run.graph_id, id))}
          onClose={graph.reset}
        />
      )}
    </>
  );
}
