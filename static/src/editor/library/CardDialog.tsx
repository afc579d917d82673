import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Field, Textarea } from "../../ui/Field";
import { Notice } from "../../ui/Notice";
import { toast } from "../../ui/toasts";
import { type Card, FACT_KEYS, FACTS, nameOf, saveCard } from "./cards";

export function CardDialog({ card, onClose }: { card: Card; onClose(): void }) {
  const [draft, setDraft] = useState(card);
  const save = useMutation({
    mutationFn: saveCard,
    onSuccess() {
      toast(`Saved “${nameOf(card)}” in your library.`);
      onClose();
    },
  });
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" variant="primary" busy={save.isPending}>
        Save card
      </Button>
    </>
  );
  return (
    <Dialog
      title={`Card for ${nameOf(card)}`}
      description="A card keeps a copy of the agent, with its prompt, model and tools, to drag into any graph."
      footer={footer}
      onClose={onClose}
      onSubmit={() => save.mutate(draft)}
    >
      {FACT_KEYS.map((key) => (
        <Field key={key} label={FACTS[key]}>
          <Textarea
            rows={2}
            maxLength={2000}
            value={draft[key] ?? ""}
            onChange={({ target }) => setDraft({ ...draft, [key]: target.value })}
          />
        </Field>
      ))}
      {save.error && <Notice tone="danger">{save.error.message}</Notice>}
    </Dialog>
  );
}
