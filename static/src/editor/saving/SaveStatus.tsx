import { Check, CircleAlert, CloudOff, GitMerge, LoaderCircle } from "lucide-react";
import { useEffect, useState } from "react";
import { api } from "../../api/client";
import { announce } from "../../ui/announcer";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { toastError } from "../../ui/toasts";
import { ConflictDialog } from "./ConflictDialog";
import { autosave, useSaveState } from "./session";

const LOOKS = {
  saved: { icon: Check, label: "Saved" },
  saving: { icon: LoaderCircle, label: "Saving…" },
  offline: { icon: CloudOff, label: "Offline" },
  refused: { icon: CircleAlert, label: "Not saved" },
  conflict: { icon: GitMerge, label: "Conflict" },
};

export function SaveStatus() {
  const status = useSaveState((state) => state.status) as keyof typeof LOOKS;
  const { icon: Icon, label } = LOOKS[status];
  return (
    <span className="save-status row small" data-save-state={status}>
      <Icon size={13} aria-hidden />
      {label}
    </span>
  );
}

/** Says why edits are not reaching the server, and what to do about it. */
export function SaveNotices() {
  const { graphId, status, reason, conflicts, kept, inBin, access } = useSaveState();
  const [postponed, setPostponed] = useState(false);
  const troubled = status !== "saved" && status !== "saving";
  useEffect(() => {
    if (!troubled) return;
    return () => {
      setPostponed(false);
      if (useSaveState.getState().status === "saved") announce("Your edits are saved");
    };
  }, [troubled]);
  const whereabouts = kept ? "Your edits are kept in this browser" : "Keep this page open";
  const restore = () => api.post(`graphs/${graphId}/restore/`).then(() => autosave.pull(), toastError);
  return (
    <div className="save-notices">
      {status === "offline" && (
        <Notice tone="warning">
          The server cannot be reached. {whereabouts}, and saving resumes when it is back.
        </Notice>
      )}
      {status === "refused" && (
        <Notice tone="danger">
          Not saved. {reason} {whereabouts}.
        </Notice>
      )}
      {status === "conflict" && (
        <Notice
          tone="warning"
          action={
            <Button size="small" onClick={() => setPostponed(false)}>
              Choose what to keep
            </Button>
          }
        >
          This graph was also changed elsewhere. Saving waits for your choice.
        </Notice>
      )}
      {status === "conflict" && !postponed && (
        <ConflictDialog conflicts={conflicts} onClose={() => setPostponed(true)} />
      )}
      {inBin && (
        <Notice
          tone="warning"
          action={
            access === "own" && (
              <Button size="small" onClick={restore}>
                Restore
              </Button>
            )
          }
        >
          This graph is in the bin.
        </Notice>
      )}
    </div>
  );
}
