import { useMutation } from "@tanstack/react-query";
import { type ChangeEvent, useState } from "react";
import { useLocation } from "wouter";
import { type ApiError, api } from "../api/client";
import { refresh } from "../api/queries";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Checkbox, Field, Input, Select } from "../ui/Field";
import { plural } from "../ui/format";
import { freeName } from "../ui/freeName";
import { Notice } from "../ui/Notice";
import { toast } from "../ui/toasts";
import { TestOutcome, useConnectionTest } from "./connectionTest";
import { LimitFields, limitsFit } from "./LimitFields";
import { environmentDecides, type Preset, type Provider, providerPath, useProviders } from "./providers";

const TEXT_FIELDS = ["name", "base_url", "api_key", "default_model"] as const;
type TextField = (typeof TEXT_FIELDS)[number];

const isShownByField = (error: ApiError | null) =>
  error?.problems.some(({ field }) => TEXT_FIELDS.includes(field as TextField));

interface ProviderDialogProps {
  /** Absent for a new provider. */
  saved?: Provider;
  preset?: Preset;
  onClose: () => void;
}

export function ProviderDialog({ saved, preset, onClose }: ProviderDialogProps) {
  const others = useProviders().data ?? [];
  const [, navigate] = useLocation();
  const [form, setForm] = useState({
    name: saved?.name ?? freeName(preset?.id ?? "provider", others),
    preset: saved?.preset ?? preset?.id,
    base_url: saved?.base_url ?? preset?.base_url ?? "",
    api_key: "",
    default_model: saved?.default_model ?? "",
    is_default: saved?.is_default ?? !others.some((other) => other.default_model),
    models: saved?.models ?? [],
    limits: saved?.limits ?? {},
  });
  const [forgetKey, setForgetKey] = useState(false);
  const api_key = form.api_key || (forgetKey ? "" : undefined); // Left out, the saved key stays.
  const connection = { name: saved?.name, base_url: form.base_url, api_key };

  const test = useConnectionTest();
  const listModels = useMutation({
    mutationFn: () => api.post<{ models: string[] }>("providers/models/", connection),
    onSuccess: ({ models }) =>
      setForm((old) => ({
        ...old,
        models,
        default_model: old.default_model || (models.length === 1 ? (models[0] as string) : ""),
      })),
  });
  const save = useMutation({
    mutationFn: () =>
      saved
        ? api.patch(providerPath(saved.name), { ...form, api_key })
        : api.post("providers/", { ...form, api_key }),
    async onSuccess() {
      await refresh("providers/");
      toast(
        `Saved ${form.name}`,
        saved ? {} : { action: { label: "Go to your graphs", run: () => navigate("/") } },
      );
      onClose();
    },
  });

  const problems = [save, test, listModels].flatMap(({ error }) => error?.problems ?? []);
  const errorOf = (field: TextField) => problems.find((problem) => problem.field === field)?.message;
  const bind = (field: TextField) => ({
    value: form[field],
    spellCheck: false,
    onChange(event: ChangeEvent<HTMLInputElement | HTMLSelectElement>) {
      setForm({ ...form, [field]: event.target.value });
      // Their verdicts were about other settings.
      for (const attempt of [save, test, listModels]) if (!attempt.isPending) attempt.reset();
    },
  });
  const keyPlaceholder = preset?.needs_key ? "" : "Leave empty if the server needs none";

  return (
    <Dialog
      title={saved ? `Edit ${saved.name}` : `Connect ${preset?.base_url ? preset.label : "another server"}`}
      description={preset?.hint}
      onClose={onClose}
      onSubmit={() => limitsFit(form.limits) && save.mutate()}
      footer={
        <>
          <Button
            busy={test.isPending}
            onClick={() => test.mutate({ ...connection, default_model: form.default_model })}
          >
            Test
          </Button>
          <Button type="submit" variant="primary" busy={save.isPending}>
            Save
          </Button>
        </>
      }
    >
      <Field label="Name" error={errorOf("name")}>
        <Input {...bind("name")} />
      </Field>
      <Field label="Base URL" error={errorOf("base_url")}>
        <Input inputMode="url" autoFocus={!saved && !preset?.needs_key} {...bind("base_url")} />
      </Field>
      <Field label="API key" error={errorOf("api_key")}>
        <Input
          type="password"
          autoFocus={!saved && preset?.needs_key}
          autoComplete="new-password"
          placeholder={saved?.has_key ? "Saved. Leave empty to keep it" : keyPlaceholder}
          {...bind("api_key")}
        />
      </Field>
      {saved?.has_key && !form.api_key && (
        <Checkbox
          label="Forget the saved key"
          checked={forgetKey}
          onChange={(event) => setForgetKey(event.target.checked)}
        />
      )}
      <Field
        label="Default model"
        error={
          errorOf("default_model") ?? (isShownByField(listModels.error) ? "" : listModels.error?.message)
        }
      >
        <div className="row">
          <Input {...bind("default_model")} />
          <Button busy={listModels.isPending} onClick={() => listModels.mutate()}>
            List models
          </Button>
        </div>
      </Field>
      {form.models.length > 0 && (
        <Select aria-label="Listed models" {...bind("default_model")} value="">
          <option value="">Choose from {plural(form.models.length, "listed model")}…</option>
          {form.models.map((model) => (
            <option key={model} value={model}>
              {model}
            </option>
          ))}
        </Select>
      )}
      <Checkbox
        label="Use it for agents that name no provider"
        checked={form.is_default && !environmentDecides(others)}
        disabled={environmentDecides(others)}
        onChange={(event) => setForm({ ...form, is_default: event.target.checked })}
      />
      <LimitFields withTokens limits={form.limits} onChange={(limits) => setForm({ ...form, limits })} />
      {!isShownByField(test.error) && <TestOutcome test={test} />}
      {save.error && !isShownByField(save.error) && <Notice tone="danger">{save.error.message}</Notice>}
    </Dialog>
  );
}
