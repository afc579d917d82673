import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import { refresh } from "../api/queries";
import type { Schemas } from "../api/types";
import { LimitFields, limitsFit } from "../providers/LimitFields";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field, Input, Select } from "../ui/Field";
import { plural } from "../ui/format";
import { Notice } from "../ui/Notice";
import { toast } from "../ui/toasts";
import { type Secret, SecretsField } from "./SecretsField";
import { ToolList } from "./ToolList";
import { KINDS, TOOL_SERVERS, type ToolServer } from "./toolServers";

const reveal = (element: HTMLElement | null) => void element?.scrollIntoView({ block: "nearest" });

export function ToolServerDialog({ saved, onClose }: { saved?: ToolServer; onClose: () => void }) {
  const [form, setForm] = useState({
    name: saved?.name ?? "",
    kind: saved?.kind ?? "stdio",
    address: saved?.address ?? "",
    limits: saved?.limits ?? {},
    secrets: (saved?.secret_names ?? []).map(
      (name, key): Secret => ({ key, name, value: "", isSaved: true }),
    ),
  });
  const entered = form.secrets.filter(({ name, value }) => name || value);
  const body = {
    ...form,
    secrets: Object.fromEntries(entered.map(({ name, value }) => [name, value || null])),
  };

  const test = useMutation({
    mutationFn: () => api.post<Schemas["ToolListing"]>(`${TOOL_SERVERS}test/`, { ...body, id: saved?.id }),
  });
  const save = useMutation({
    mutationFn: () => (saved ? api.put(`${TOOL_SERVERS}${saved.id}/`, body) : api.post(TOOL_SERVERS, body)),
    async onSuccess() {
      await refresh("tool");
      toast(`Saved ${form.name}`);
      onClose();
    },
  });
  const forgetVerdicts = () => {
    test.reset();
    if (!save.isPending) save.reset();
  };
  const change = (part: Partial<typeof form>) => {
    setForm({ ...form, ...part });
    forgetVerdicts();
  };
  const attempt = (action: { mutate: () => void }) => () => {
    forgetVerdicts();
    action.mutate();
  };

  const error = save.error ?? test.error;
  const errorOf = (field: string) => error?.problems.find((problem) => problem.field === field)?.message;
  const words = KINDS[form.kind];
  const nameHint = `Graphs name its tools ${form.name || "name"}/tool, or all of them ${form.name || "name"}/*.`;

  return (
    <Dialog
      title={saved ? `Edit ${saved.name}` : "Add a tool server"}
      onClose={onClose}
      onSubmit={() => limitsFit(form.limits) && attempt(save)()}
      footer={
        <>
          <Button busy={test.isPending} onClick={attempt(test)}>
            Test
          </Button>
          <Button type="submit" variant="primary" busy={save.isPending}>
            Save
          </Button>
        </>
      }
    >
      <Field label="Kind" error={errorOf("kind")}>
        <Select
          value={form.kind}
          onChange={(event) => change({ kind: event.target.value as ToolServer["kind"] })}
        >
          {Object.entries(KINDS).map(([kind, { label }]) => (
            <option key={kind} value={kind}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      <Field label="Name" hint={form.kind !== "searxng" && nameHint} error={errorOf("name")}>
        <Input
          spellCheck={false}
          value={form.name}
          onChange={(event) => change({ name: event.target.value })}
        />
      </Field>
      <Field label={words.address} hint={words.hint} error={errorOf("address")}>
        <Input
          spellCheck={false}
          placeholder={words.example}
          value={form.address}
          onChange={(event) => change({ address: event.target.value })}
        />
      </Field>
      <SecretsField
        words={words}
        secrets={form.secrets}
        error={errorOf("secrets")}
        onChange={(secrets) => change({ secrets })}
      />
      <LimitFields limits={form.limits} onChange={(limits) => change({ limits })} />
      {error && !Object.keys(form).some(errorOf) && (
        <div ref={reveal} className="server-verdict">
          <Notice tone="danger">{error.message}</Notice>
        </div>
      )}
      {test.data && (
        <div ref={reveal} className="stack">
          <Notice tone="success">It works, and offers {plural(test.data.tools.length, "tool")}.</Notice>
          <ToolList tools={test.data.tools} />
        </div>
      )}
    </Dialog>
  );
}
