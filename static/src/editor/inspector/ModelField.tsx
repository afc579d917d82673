import { type ReactNode, useId } from "react";
import { Link } from "wouter";
import { useProviders } from "../../providers/providers";
import { Field, Input } from "../../ui/Field";

interface Value {
  value: string | undefined;
  onChange(value: string): void;
}

interface SuggestingFieldProps extends Value {
  label: string;
  placeholder: string;
  hint?: ReactNode;
  options: string[];
}

/** Offers options but takes any text, because providers accept more than they list. */
export function SuggestingField({
  label,
  hint,
  options,
  value = "",
  onChange,
  placeholder,
}: SuggestingFieldProps) {
  const listId = useId();
  return (
    <Field label={label} hint={hint}>
      <Input
        list={listId}
        spellCheck={false}
        value={value}
        placeholder={placeholder}
        onChange={({ target }) => onChange(target.value.trim())}
      />
      <datalist id={listId}>
        {options.map((option) => (
          <option key={option} value={option} />
        ))}
      </datalist>
    </Field>
  );
}

export function ModelField(props: Value & Partial<SuggestingFieldProps>) {
  const providers = useProviders().data;
  const usual = providers?.find((provider) => provider.is_default);
  // A bare model name goes to the default provider, which keeps the graph portable.
  const options = (providers ?? []).flatMap((provider) =>
    [provider.default_model, ...provider.models]
      .filter(Boolean)
      .map((model) => (provider === usual ? model : `${provider.name}:${model}`)),
  );
  const none = (
    <>
      No provider is set up yet. <Link href="/providers/">Connect a model</Link>
    </>
  );
  return (
    <SuggestingField
      label="Model"
      placeholder={usual?.default_model ? `Default (${usual.default_model})` : "Default"}
      hint={providers?.length === 0 ? none : "Choose one, or type MODEL or PROVIDER:MODEL."}
      options={[...new Set(options)]}
      {...props}
    />
  );
}

const MOST_FALLBACKS = 5;

/** There is always one empty field to add to, and emptying a field removes it. */
export function FallbackModels({
  value = [],
  onChange,
}: {
  value?: string[];
  onChange(models: string[]): void;
}) {
  const rows = [...value, ""].slice(0, MOST_FALLBACKS);
  return rows.map((model, n) => (
    <ModelField
      key={n}
      label={`Fallback model ${n + 1}`}
      placeholder="None"
      hint={n === rows.length - 1 && "Tried in turn when the model has failed for good."}
      value={model}
      onChange={(changed) => onChange(rows.with(n, changed).filter(Boolean))}
    />
  ));
}
