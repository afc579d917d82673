import { Field, Input, Select, Textarea } from "../../ui/Field";
import { NumberField } from "./fields";
import type { Variable } from "./parts";

export type Value = Variable["default_value"];

interface ValueFieldProps {
  label: string;
  variable: Variable;
  value: Value;
  /** No value is undefined. */
  onChange(value: Value): void;
}

/** A value of the variable's type, which may be left unset. */
export function ValueField({ label, variable, value, onChange }: ValueFieldProps) {
  const text = String(value ?? "");
  if (variable.type === "number") {
    const number = text && Number.isFinite(Number(text)) ? Number(text) : undefined;
    return <NumberField label={label} fractions value={number} onChange={onChange} />;
  }
  if (variable.type === "boolean" || variable.type === "choice") {
    const options: [Value, string][] =
      variable.type === "choice"
        ? (variable.choices ?? []).map((choice) => [choice, choice])
        : [
            [true, "Yes"],
            [false, "No"],
          ];
    if (text && !options.some(([option]) => String(option) === text)) options.push([value, text]);
    return (
      <Field label={label}>
        <Select value={text} onChange={({ target }) => onChange(options[target.selectedIndex - 1]?.[0])}>
          <option value="">None</option>
          {options.map(([option, name]) => (
            <option key={String(option)} value={String(option)}>
              {name}
            </option>
          ))}
        </Select>
      </Field>
    );
  }
  // A one-line field would drop the line breaks.
  const Control = variable.type === "long_text" || text.includes("\n") ? Textarea : Input;
  return (
    <Field label={label}>
      <Control dir="auto" value={text} onChange={({ target }) => onChange(target.value || undefined)} />
    </Field>
  );
}
