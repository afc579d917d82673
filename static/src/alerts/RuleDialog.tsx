import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import { refresh } from "../api/queries";
import { currentUser } from "../app/session";
import { type GraphListing, titleOfGraph } from "../home/graphs";
import { Button } from "../ui/Button";
import { CopyButton } from "../ui/CopyButton";
import { Dialog } from "../ui/Dialog";
import { Field, Input, Select } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { toast } from "../ui/toasts";
import { ALERTS, type AlertRule, KINDS, type Kind, newSecret } from "./alerts";

interface RuleDialogProps {
  saved?: AlertRule;
  graphs: GraphListing[];
  onClose: () => void;
}

const usualFigures = (kind: Kind): Record<string, string | number> =>
  Object.fromEntries(KINDS[kind].figures.map(({ name, usual }) => [name, usual]));

export function RuleDialog({ saved, graphs, onClose }: RuleDialogProps) {
  const [form, setForm] = useState(() => ({
    name: saved?.name ?? "",
    graph_id: saved?.graph_id ?? "",
    kind: saved?.condition.kind ?? "waiting_approval",
    figures: (saved?.condition ?? usualFigures("waiting_approval")) as Record<string, string | number>,
    url: "",
    secret: saved ? "" : newSecret(),
  }));
  const { kind, figures, ...rest } = form;
  const words = KINDS[kind];
  const body = {
    ...rest,
    name: form.name.trim() || words.label,
    graph_id: form.graph_id || null,
    condition: { ...figures, kind },
    enabled: saved?.enabled ?? true,
  };
  const save = useMutation({
    mutationFn: () => (saved ? api.put(`${ALERTS}${saved.id}/`, body) : api.post(ALERTS, body)),
    async onSuccess() {
      await refresh(ALERTS);
      toast(`Saved ${body.name}`);
      onClose();
    },
  });
  const change = (part: Partial<typeof form>) => {
    setForm({ ...form, ...part });
    if (!save.isPending) save.reset();
  };
  const errorOf = (name: string) =>
    save.error?.problems
      .find(({ field }) => field?.split(".").at(-1) === name)
      ?.message.replace(/^\S+: (Input)?/, "It");
  const figure = (name: string) => ({
    value: figures[name] ?? "",
    onChange: (event: { target: { value: string } }) =>
      change({ figures: { ...figures, [name]: event.target.value } }),
  });
  const addressHint = saved
    ? `Leave it empty to keep the one at ${saved.host}.`
    : `It is stored encrypted, and only its host is shown again.${currentUser.is_staff ? "" : " It must be public."}`;

  return (
    <Dialog
      title={saved ? `Edit ${saved.name}` : "Add an alert rule"}
      onClose={onClose}
      onSubmit={() => save.mutate()}
      footer={
        <Button type="submit" variant="primary" busy={save.isPending}>
          Save
        </Button>
      }
    >
      <Field label="When" hint={words.hint}>
        <Select
          value={kind}
          onChange={(event) => {
            const chosen = event.target.value as Kind;
            change({ kind: chosen, figures: usualFigures(chosen) });
          }}
        >
          {Object.entries(KINDS).map(([value, { label }]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      <div className="rule-fields">
        {words.figures.map(({ name, label }) => (
          <Field key={name} label={label} error={errorOf(name)}>
            <Input type="number" step="any" min={0} {...figure(name)} />
          </Field>
        ))}
      </div>
      <div className="rule-fields">
        <Field label="Graph" error={errorOf("graph_id")}>
          <Select value={form.graph_id} onChange={(event) => change({ graph_id: event.target.value })}>
            <option value="">Every graph</option>
            {saved?.graph_id && !graphs.some(({ id }) => id === saved.graph_id) && (
              <option value={saved.graph_id}>A graph that is gone</option>
            )}
            {graphs.map((graph) => (
              <option key={graph.id} value={graph.id}>
                {titleOfGraph(graph)}
              </option>
            ))}
          </Select>
        </Field>
        {kind === "error_rate" && (
          <Field label="Agent id" error={errorOf("agent_id")}>
            <Input spellCheck={false} placeholder="Each agent" {...figure("agent_id")} />
          </Field>
        )}
      </div>
      <Field label="Webhook address" hint={addressHint} error={errorOf("url")}>
        <Input
          spellCheck={false}
          placeholder="https://hooks.example.com/swarm"
          value={form.url}
          onChange={(event) => change({ url: event.target.value })}
        />
      </Field>
      <Field
        label="Signing secret"
        hint={
          form.secret || !saved
            ? "Copy it to your receiver now. It is not shown again."
            : "Leave it empty to keep the saved one."
        }
        error={errorOf("secret")}
      >
        <div className="row">
          <Input
            className="grow"
            spellCheck={false}
            value={form.secret}
            onChange={(event) => change({ secret: event.target.value })}
          />
          {form.secret ? (
            <CopyButton text={form.secret} label="Copy the secret" />
          ) : (
            <Button onClick={() => change({ secret: newSecret() })}>Make one</Button>
          )}
        </div>
      </Field>
      <Field label="Name" error={errorOf("name")}>
        <Input
          placeholder={words.label}
          value={form.name}
          onChange={(event) => change({ name: event.target.value })}
        />
      </Field>
      {save.error && ![...Object.keys(rest), ...Object.keys(figures)].some(errorOf) && (
        <Notice tone="danger">{save.error.message}</Notice>
      )}
    </Dialog>
  );
}
