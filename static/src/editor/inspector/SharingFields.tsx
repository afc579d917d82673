import { useShallow } from "zustand/shallow";
import { Checkbox } from "../../ui/Field";
import { Fold } from "../../ui/Fold";
import { useEditor } from "../store";
import { NumberField } from "./fields";
import { updateGraph } from "./parts";

export function SharingFields() {
  const { merge_calls, cache_hours } = useEditor(
    useShallow(({ document: { merge_calls, cache_hours } }) => ({ merge_calls, cache_hours })),
  );
  return (
    <Fold title="Identical calls" defaultOpen={Boolean(merge_calls || cache_hours)}>
      <Checkbox
        label="Make one call where identical ones are in flight"
        checked={merge_calls ?? false}
        onChange={({ target }) => updateGraph({ merge_calls: target.checked || undefined })}
      />
      <NumberField
        label="Hours to cache answers"
        hint="Later runs of this graph get the same answer to the same request, at no cost."
        placeholder="No cache"
        min={1}
        max={8760}
        value={cache_hours}
        onChange={(cache_hours) => updateGraph({ cache_hours })}
      />
    </Fold>
  );
}
