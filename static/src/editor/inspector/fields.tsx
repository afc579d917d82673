/** Fields that hold what is typed until it is fit to be stored. */

import { type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import { Field, Input, Select, Textarea } from "../../ui/Field";
import { toastError } from "../../ui/toasts";
import type { Problem } from "../problems/checking";
import { ProblemNotes } from "../problems/ProblemNotes";

interface Labelled {
  label: string;
  hint?: ReactNode;
}

/** Marks the controls for one key of the document, so that a problem can lead to them, and shows its problems. */
export function Keyed({
  field,
  problems = [],
  children,
}: {
  field: string;
  problems?: Problem[];
  children: ReactNode;
}) {
  return (
    <div data-field={field}>
      {children}
      <ProblemNotes problems={problems.filter((problem) => problem.field === field)} />
    </div>
  );
}

interface NameFieldProps extends Labelled {
  value: string;
  /** Called on Enter and on leaving the field. If it rejects, the reason is shown. */
  onCommit(name: string): unknown;
}

export function NameField({ label, hint, value, onCommit }: NameFieldProps) {
  const [draft, setDraft] = useState<{ text: string; error?: string } | null>(null);
  const committing = useRef(false);
  const input = useRef<HTMLInputElement>(null);

  async function commit() {
    if (!draft || committing.current) return;
    const name = draft.text.trim();
    committing.current = true;
    try {
      if (!name) throw new Error("This cannot be empty.");
      if (name !== value) await onCommit(name);
      setDraft((latest) => (latest === draft ? null : latest));
    } catch (error) {
      // Clicking another task both commits the name and takes this field away.
      if (!input.current) toastError(error as Error);
      setDraft((latest) => (latest === draft ? { ...draft, error: (error as Error).message } : latest));
    } finally {
      committing.current = false;
    }
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Enter") void commit();
    if (event.key === "Escape" && draft) {
      event.preventDefault();
      setDraft(null);
    }
  }

  return (
    <Field label={label} hint={hint} error={draft?.error}>
      <Input
        ref={input}
        value={draft?.text ?? value}
        maxLength={200}
        spellCheck={false}
        onChange={({ target }) => setDraft({ text: target.value })}
        onBlur={commit}
        onKeyDown={onKeyDown}
      />
    </Field>
  );
}

interface NumberFieldProps extends Labelled {
  value: number | null | undefined;
  /** An empty field gives undefined, which means the default. */
  onChange(value: number | undefined): void;
  placeholder?: string;
  min?: number;
  max?: number;
  fractions?: boolean;
}

export function NumberField({ label, hint, value, onChange, placeholder, ...rule }: NumberFieldProps) {
  const { min = -Infinity, max = Infinity, fractions } = rule;
  const [draft, setDraft] = useState<string | null>(null);
  const parse = (text: string) => (text.trim() ? Number(text) : undefined);
  const fits = (number?: number) =>
    number === undefined ||
    ((fractions ? Number.isFinite : Number.isSafeInteger)(number) && number >= min && number <= max);
  const bounds = [min > -Infinity && ` from ${min}`, max < Infinity && ` to ${max}`].filter(Boolean).join("");
  const refused = draft !== null && !fits(parse(draft));
  return (
    <Field
      label={label}
      hint={hint}
      error={refused && `Enter a ${fractions ? "" : "whole "}number${bounds}.`}
    >
      <Input
        inputMode="decimal"
        value={draft ?? value ?? ""}
        placeholder={placeholder}
        onChange={({ target }) => {
          setDraft(target.value);
          if (fits(parse(target.value))) onChange(parse(target.value));
        }}
        onBlur={() => setDraft(null)}
      />
    </Field>
  );
}

interface LinesFieldProps extends Labelled {
  value: string[] | undefined;
  onChange(lines: string[]): void;
}

export function LinesField({ label, hint = "One on each line.", value = [], onChange }: LinesFieldProps) {
  const [draft, setDraft] = useState<string | null>(null);
  return (
    <Field label={label} hint={hint}>
      <Textarea
        value={draft ?? value.join("\n")}
        onChange={({ target }) => {
          setDraft(target.value);
          onChange([...new Set(target.value.split("\n").map((line) => line.trim()))].filter(Boolean));
        }}
        onBlur={() => setDraft(null)}
      />
    </Field>
  );
}

interface ChoiceFieldProps<Key extends string> extends Labelled {
  /** What to show for each value. */
  options: Record<Key, string>;
  value: Key;
  onChange(value: Key): void;
}

export function ChoiceField<Key extends string>({
  label,
  hint,
  options,
  value,
  onChange,
}: ChoiceFieldProps<Key>) {
  return (
    <Field label={label} hint={hint}>
      <Select value={value} onChange={({ target }) => onChange(target.value as Key)}>
        {Object.entries<string>(options).map(([key, text]) => (
          <option key={key} value={key}>
            {text}
          </option>
        ))}
      </Select>
    </Field>
  );
}
