import { Cloud, Server } from "lucide-react";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Loaded } from "../ui/Loading";
import { usePresets } from "./providers";

export function PresetDialog({ onChoose, onClose }: { onChoose: (id: string) => void; onClose: () => void }) {
  return (
    <Dialog title="Connect a model" description="Choose where it runs." onClose={onClose}>
      <Loaded query={usePresets()}>
        {(presets) => (
          <div className="presets">
            {presets.map(({ id, label, needs_key }) => (
              <Button key={id} icon={needs_key ? Cloud : Server} onClick={() => onChoose(id)}>
                {label}
              </Button>
            ))}
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}
