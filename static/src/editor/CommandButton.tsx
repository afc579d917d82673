import { useCamera } from "../canvas/camera";
import { IconButton } from "../ui/Button";
import { type Command, isAvailable, showKeys } from "./commands";
import { useEditor } from "./store";

export function CommandButton({ command }: { command: Command }) {
  const camera = useCamera();
  const available = useEditor((state) => isAvailable(command, state));
  const { icon, label, keys, run } = command;
  return (
    <IconButton
      icon={icon}
      label={label}
      shortcut={showKeys(keys?.[0])}
      disabled={!available}
      onClick={() => run(camera)}
    />
  );
}
