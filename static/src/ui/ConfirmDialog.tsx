import { Button } from "./Button";
import { Dialog } from "./Dialog";

export interface Action {
  isPending: boolean;
  mutate: () => void;
}

interface ConfirmDialogProps {
  title: string;
  /** What is lost. */
  description: string;
  verb: string;
  keep?: string;
  action: Action;
  onClose: () => void;
}

/** Asks before something that cannot be undone. */
export function ConfirmDialog({ verb, keep = "Keep it", action, ...dialog }: ConfirmDialogProps) {
  const footer = (
    <>
      <Button onClick={dialog.onClose}>{keep}</Button>
      <Button variant="danger" busy={action.isPending} onClick={() => action.mutate()}>
        {verb}
      </Button>
    </>
  );
  return <Dialog {...dialog} footer={footer} />;
}
