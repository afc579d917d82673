import "./service.css";
import { Cable } from "lucide-react";
import { lazy, Suspense, useEffect, useState } from "react";
import { useSaveState } from "../editor/saving/session";
import { Button } from "../ui/Button";
import { Tooltip } from "../ui/Tooltip";
import { useService } from "./service";

const UseDialog = lazy(() => import("./UseDialog"));

/** Comparing a large graph takes the server a while, so it is asked only once editing pauses. */
const PAUSE_MS = 1000;

/** `save` resolves once the server holds what is on the canvas. A page that only reads the graph has none. */
export function UseButton({ graphId, save }: { graphId: string; save?: () => Promise<unknown> }) {
  const [open, setOpen] = useState(false);
  const { data, refetch } = useService(graphId);
  const published = data?.published;
  const isWorthAsking = useSaveState(({ status }) => status === "saved") && Boolean(published);
  useEffect(() => {
    if (!isWorthAsking) return;
    const timer = setTimeout(refetch, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [isWorthAsking, refetch]);

  function show() {
    setOpen(true);
    save?.().then(
      () => refetch(),
      () => {}, // The toolbar says why it is not saved.
    );
  }
  const standing = data?.draft_differs ? "the draft differs" : "the same as the draft";
  const label = published ? `Version ${published.version} is published: ${standing}` : "";
  return (
    <>
      <Tooltip label={label || "Publish it, to call it from code or on a schedule"}>
        <Button icon={Cable} onClick={show}>
          Use
          {published && (
            <span className="badge" data-status={data.draft_differs ? "waiting" : "completed"}>
              v{published.version}
              {data.draft_differs && " · edited"}
            </span>
          )}
        </Button>
      </Tooltip>
      <Suspense>{open && <UseDialog graphId={graphId} onClose={() => setOpen(false)} />}</Suspense>
    </>
  );
}
