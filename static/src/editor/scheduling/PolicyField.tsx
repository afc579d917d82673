import { Gauge } from "lucide-react";
import { Button } from "../../ui/Button";
import { Fold } from "../../ui/Fold";
import { ChoiceField } from "../inspector/fields";
import { updateGraph } from "../inspector/parts";
import { openOverlay, useEditor } from "../store";
import { POLICIES, POLICY_HINTS } from "./policies";

export function PolicyField() {
  const policy = useEditor(({ document }) => document.policy ?? "critical_path");
  const empty = useEditor(({ document }) => !document.tasks.length);
  return (
    <Fold title="Scheduling" defaultOpen={policy !== "critical_path"}>
      <ChoiceField
        label="Policy"
        hint={POLICY_HINTS[policy]}
        options={POLICIES}
        value={policy}
        onChange={(policy) => updateGraph({ policy })}
      />
      <div>
        <Button size="small" icon={Gauge} disabled={empty} onClick={() => openOverlay("simulate")}>
          Simulate…
        </Button>
      </div>
    </Fold>
  );
}
