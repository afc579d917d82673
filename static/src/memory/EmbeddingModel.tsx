import { useMutation } from "@tanstack/react-query";
import { Sparkles } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import { refresh, useGet } from "../api/queries";
import type { Schemas } from "../api/types";
import { currentUser } from "../app/session";
import { useProviders } from "../providers/providers";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field, Input, Select } from "../ui/Field";
import { formatNumber } from "../ui/format";
import { Notice } from "../ui/Notice";

type State = Schemas["EmbeddingState"];

const PATH = "embedding-model/";
const SUGGESTED_LOCAL_MODEL = "Xenova/all-MiniLM-L6-v2";
// No provider's name has a space in it.
const [KEYWORDS, LOCAL] = ["keywords only", "local model"];

const useEmbedding = () =>
  useGet<State>(PATH, { refetchInterval: ({ state }) => (state.data?.pending ? 1000 : false) }).data;

function EmbeddingDialog({ saved, onClose }: { saved: State; onClose: () => void }) {
  const providers = useProviders().data ?? [];
  const [source, setSource] = useState(saved.model ? saved.provider || LOCAL : KEYWORDS);
  const [model, setModel] = useState(saved.model);
  const save = useMutation({
    mutationFn: () =>
      source === KEYWORDS
        ? api.delete(PATH)
        : api.put<void>(PATH, { provider: source === LOCAL ? "" : source, model }),
    onSuccess: () => Promise.all([refresh(PATH), refresh("graphs/")]).then(onClose),
  });
  const hint =
    source === LOCAL
      ? "An ONNX model on the Hugging Face Hub, or a folder. Saving downloads it: about 90 MB for the suggested one, which reads English."
      : "Every user's memories and prompts are sent to this provider to be embedded.";
  return (
    <Dialog
      title="How to search"
      description="Memory and routing always match keywords. With an embedding model they match meaning too. A change indexes every memory again."
      onClose={onClose}
      onSubmit={() => save.mutate()}
      footer={
        <Button
          type="submit"
          variant="primary"
          busy={save.isPending}
          disabled={source !== KEYWORDS && !model.trim()}
        >
          Save
        </Button>
      }
    >
      <Field label="Embeddings">
        <Select
          value={source}
          onChange={({ target }) => {
            setSource(target.value);
            setModel(target.value === LOCAL ? SUGGESTED_LOCAL_MODEL : "");
            save.reset();
          }}
        >
          <option value={KEYWORDS}>None: keywords only</option>
          <option value={LOCAL}>From a model on this machine</option>
          {providers.map(({ name }) => (
            <option key={name} value={name}>
              From the provider {name}
            </option>
          ))}
        </Select>
      </Field>
      {source !== KEYWORDS && (
        <Field label="Model" hint={hint}>
          <Input
            value={model}
            placeholder="text-embedding-3-small"
            onChange={({ target }) => setModel(target.value)}
          />
        </Field>
      )}
      {save.error && <Notice tone="danger">{save.error.message}</Notice>}
    </Dialog>
  );
}

export function EmbeddingButton() {
  const state = useEmbedding();
  const [isOpen, setOpen] = useState(false);
  if (!state) return null;
  const label = state.model ? "Search: keywords and meaning" : "Search: keywords only";
  if (!currentUser.is_staff) return <span className="muted">{label}</span>;
  return (
    <>
      <Button icon={Sparkles} onClick={() => setOpen(true)}>
        {label}
      </Button>
      {isOpen && <EmbeddingDialog saved={state} onClose={() => setOpen(false)} />}
    </>
  );
}

export function IndexingProgress() {
  const state = useEmbedding();
  if (!state?.pending || state.indexed === state.total) return null;
  const { model, indexed, total, error } = state;
  return (
    <Notice tone={error ? "warning" : "info"}>
      <div className="indexing">
        Indexing with {model}: {formatNumber(indexed)} of {formatNumber(total)}. The rest are found by
        keywords meanwhile.
        {error && `\n${error} It is tried again every minute.`}
        <progress aria-label="Indexing" value={indexed} max={total} />
      </div>
    </Notice>
  );
}
