import { useEffect } from "react";
import { refresh } from "../../api/queries";
import { may } from "../../people/access";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { useRun, useRunState } from "../live/liveRun";
import { BlockedChain, farthestBlocked } from "../panel/explanations";
import { useRunGraph } from "./runGraph";

export function RunNotices() {
  const { status, request, reason, finished_at, access } = useRun();
  const canAnswer = may({ access }, "run");
  const connected = useRunState((state) => state.connected);
  const refusal = useRunState((state) => state.refusal);
  const { selectedId, select, titleById } = useRunGraph();
  const waitingId = useRunState(({ tasks }) => {
    if (finished_at || tasks.get(selectedId ?? "")?.status === "waiting") return undefined;
    for (const task of tasks.values()) if (task.status === "waiting") return task.id;
  });
  useEffect(() => void refresh("inbox/"), [status, waitingId]);
  const blocked = useRunState(({ tasks }) => {
    const selected = tasks.get(selectedId ?? "");
    return selected?.status === "blocked" ? selected : farthestBlocked(tasks.values());
  });
  const chainSaysWhy = blocked && status === "failed";
  return (
    <div className="run-notices stack">
      {refusal && <Notice tone="danger">This page has stopped following the run. {refusal}</Notice>}
      {!connected && !refusal && (
        <Notice tone="warning">Reconnecting to the server. This page may be behind.</Notice>
      )}
      {request === "pause" && (
        <Notice>Calls in flight are finishing, and will be kept. Nothing new starts.</Notice>
      )}
      {waitingId !== undefined && (
        <Notice
          action={
            <Button size="small" onClick={() => select(waitingId)}>
              {canAnswer ? "Answer" : "Show"}
            </Button>
          }
        >
          {titleById(waitingId)} is waiting for {canAnswer ? "you" : "a person"}.
        </Notice>
      )}
      {blocked && (
        <Notice tone="danger">
          <BlockedChain task={blocked} />
        </Notice>
      )}
      {reason && !chainSaysWhy && <Notice tone={status === "failed" ? "danger" : "warning"}>{reason}</Notice>}
    </div>
  );
}
