import { Play } from "lucide-react";
import { useState } from "react";
import type { Document } from "../graph/document";
import { Button } from "../ui/Button";
import { RunDialog } from "./RunDialog";

interface RunButtonProps {
  graphId: string;
  document: () => Document;
  /** Resolves once the server holds what is on the canvas, which is what a run uses. */
  save: () => Promise<void>;
  onShowTask: (id: string) => void;
}

export function RunButton({ document, ...rest }: RunButtonProps) {
  const [opened, setOpened] = useState<Document>();
  return (
    <>
      <Button variant="primary" icon={Play} onClick={() => setOpened(document())}>
        Run
      </Button>
      {opened && <RunDialog document={opened} onClose={() => setOpened(undefined)} {...rest} />}
    </>
  );
}
