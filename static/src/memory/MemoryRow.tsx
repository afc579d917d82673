import { useMutation } from "@tanstack/react-query";
import { Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { Button, IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field, Textarea } from "../ui/Field";
import { toastError } from "../ui/toasts";
import { MemoryText, Origin } from "./MemoryText";

interface MemoryRowProps {
  memory: Schemas["MemoryReply"];
  onChange: () => Promise<unknown>;
}

export function MemoryRow({ memory, onChange }: MemoryRowProps) {
  const { id, title, about, text, edited, compacted, times_seen } = memory;
  const [draft, setDraft] = useState<string | null>(null);
  const [isForgetting, setForgetting] = useState(false);
  const path = `memories/${id}/`;
  const save = useMutation({
    mutationFn: () => api.patch(path, { text: draft }),
    onSuccess: () => onChange().then(() => setDraft(null)),
  });
  const forget = useMutation({
    mutationFn: () => api.delete(path),
    onSuccess: onChange,
    onError: toastError,
  });

  return (
    <li className="stack memory">
      <div className="row">
        <span className="truncate grow" dir="auto">
          <b>{title}</b> <span className="muted">{about}</span>
        </span>
        {times_seen > 1 && <span className="badge">Seen {times_seen} times</span>}
        {edited && <span className="badge accent">Edited</span>}
        {compacted && <span className="badge">Compacted</span>}
        <IconButton icon={Pencil} label={`Edit the memory of ${title}`} onClick={() => setDraft(text)} />
        <IconButton
          icon={Trash2}
          label={`Forget the memory of ${title}`}
          onClick={() => setForgetting(true)}
        />
      </div>
      <MemoryText text={text} />
      <p className="small muted">
        <Origin {...memory} />
      </p>
      {draft !== null && (
        <Dialog
          wide
          title={`Edit the memory of ${title}`}
          onClose={() => setDraft(null)}
          onSubmit={() => save.mutate()}
          footer={
            <Button type="submit" variant="primary" busy={save.isPending} disabled={!draft.trim()}>
              Save
            </Button>
          }
        >
          <Field label="Text" hint="Later runs recall this as you write it." error={save.error?.message}>
            <Textarea dir="auto" rows={10} value={draft} onChange={({ target }) => setDraft(target.value)} />
          </Field>
        </Dialog>
      )}
      {isForgetting && (
        <Dialog
          title="Forget this memory?"
          description="No later run will recall it. This cannot be undone."
          onClose={() => setForgetting(false)}
          footer={
            <Button variant="danger" busy={forget.isPending} onClick={() => forget.mutate()}>
              Forget
            </Button>
          }
        >
          <MemoryText text={text} />
        </Dialog>
      )}
    </li>
  );
}
