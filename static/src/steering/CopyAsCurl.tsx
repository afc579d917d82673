import { SquareTerminal } from "lucide-react";
import { useRun } from "../runs/live/liveRun";
import type { StepDetail } from "../runs/run";
import { Button } from "../ui/Button";
import { copyText } from "../ui/CopyButton";
import { asCurl } from "./curl";

export function CopyAsCurl(step: Pick<StepDetail, "request" | "messages">) {
  const command = asCurl(step, useRun().models);
  return (
    command && (
      <div className="row">
        <Button size="small" icon={SquareTerminal} onClick={() => copyText(command)}>
          Copy as curl
        </Button>
        <span className="muted small">The key is left out.</span>
      </div>
    )
  );
}
