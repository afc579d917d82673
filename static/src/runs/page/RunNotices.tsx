import { Notice } from "../../ui/Notice";
import { useRun, useRunState } from "../live/liveRun";

export function RunNotices() {
  const { status, request, reason } = useRun();
  const connected = useRunState((state) => state.connected);
  const refusal = useRunState((state) => state.refusal);
  return (
    <div className="run-notices stack">
      {refusal && <Notice tone="danger">This page has stopped following the run. {refusal}</Notice>}
      {!connected && !refusal && (
        <Notice tone="warning">Reconnecting to the server. This page may be behind.</Notice>
      )}
      {request === "pause" && (
        <Notice>Calls in flight are finishing, and will be kept. Nothing new starts.</Notice>
      )}
      {reason && <Notice tone={status === "failed" ? "danger" : "warning"}>{reason}</Notice>}
    </div>
  );
}
