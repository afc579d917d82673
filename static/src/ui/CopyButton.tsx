import { Copy } from "lucide-react";
import { IconButton } from "./Button";
import { toast } from "./toasts";

export async function copyText(text: string) {
  try {
    await navigator.clipboard.writeText(text);
    toast("Copied");
  } catch {
    toast("The browser refused the clipboard. Select the text to copy it.", { tone: "danger" });
  }
}

export function CopyButton({ text, label }: { text: string; label: string }) {
  return <IconButton icon={Copy} size="small" label={label} onClick={() => copyText(text)} />;
}
