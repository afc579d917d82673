import "./steering.css";
import { Play, Recycle } from "lucide-react";
import { useEffect } from "react";
import { Button } from "../../ui/Button";
import { formatNumber } from "../../ui/format";
import { Tooltip } from "../../ui/Tooltip";
import { openDialog, useSteeringDialog } from "./commands";
import { useForecasting, useStaleness } from "./forecast";
import { LaunchDialog } from "./LaunchDialog";
import { PinDialog } from "./PinDialog";
import { TaskContextMenu } from "./TaskMenu";

const close = () => openDialog(undefined);

function RunChanges() {
  const { sourceId, rehearsal, staleCount } = useStaleness();
  if (!sourceId) return null;
  return (
    <Tooltip label="Reuse all that has not changed since the last run" shortcut="Shift R">
      <Button className="run-changes" icon={Recycle} onClick={() => openDialog("changes")}>
        <span>{rehearsal ? "Rehearse" : "Run"} changes</span>
        {staleCount > 0 && (
          <span className="badge" data-tag="stale">
            {formatNumber(staleCount)} stale
          </span>
        )}
      </Button>
    </Tooltip>
  );
}

export function RunButtons({ graphId }: { graphId: string }) {
  useForecasting(graphId);
  useEffect(() => close, []);
  const { open, task } = useSteeringDialog();
  return (
    <>
      <RunChanges />
      <Button variant="primary" icon={Play} onClick={() => openDialog("plain")}>
        Run
      </Button>
      {open === "pin" && task && <PinDialog task={task} onClose={close} />}
      {open && open !== "pin" && <LaunchDialog way={open} task={task} onClose={close} />}
      <TaskContextMenu />
    </>
  );
}
