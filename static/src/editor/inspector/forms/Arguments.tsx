/** A tool's arguments, with a field of the right kind for each property of its schema. */

import { useState } from "react";
import { fieldOf, isRecord, keysOf } from "../../../graph/document";
import { asSchema, type JsonSchema, propertiesOf, requiredOf, resolved } from "../../../graph/jsonSchema";
import { Field, Select } from "../../../ui/Field";
import { TemplateField } from "../../prompts/TemplateField";

type Values = Record<string, unknown>;

interface ArgumentsProps {
  taskId: string;
  /** The whole schema, which references point into. */
  root: JsonSchema;
  schema?: JsonSchema;
  values: Values;
  onChange(values: Values): void;
}

interface ArgumentProps {
  taskId: string;
  name: string;
  hint: string;
  schema: JsonSchema;
  value: unknown;
  onChange(value: unknown): void;
}

const FROM_TEMPLATE = "{{ }}";
const EXAMPLES: Record<string, string> = {
  number: "A number",
  integer: "A whole number",
  array: 'A list, such as ["a", "b"]',
  object: 'Keys and values, such as {"a": 1}',
};

const show = (value: unknown) =>
  value === undefined ? "" : typeof value === "string" ? value : JSON.stringify(value);

/** Text that is not JSON stays text, since it may be a template. */
function read(text: string, { type }: JsonSchema): unknown {
  if (!text || type === "string") return text || undefined;
  try {
    const value = JSON.parse(text);
    if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) return text;
    const takesOneValue = ["number", "integer", "boolean"].includes(String(type));
    return takesOneValue && typeof value === "object" ? text : value;
  } catch {
    return text;
  }
}

function TypedArgument({ taskId, name, hint, schema, value, onChange }: ArgumentProps) {
  const [typed, setTyped] = useState("");
  const example = EXAMPLES[String(schema.type)];
  const isUnfit = example && typeof value === "string" && !/\{[{%]/.test(value);
  return (
    <TemplateField
      label={name}
      field={`argument ${name}`}
      size="line"
      hint={hint}
      error={isUnfit ? `${example}, or a {{ template }}.` : undefined}
      placeholder={show(schema.default ?? undefined) || example || ""}
      scope={{ taskId }}
      problems={[]}
      // What was typed stays as typed for as long as it means the stored value.
      value={show(read(typed, schema)) === show(value) ? typed : show(value)}
      onChange={(text) => {
        setTyped(text);
        onChange(read(text, schema));
      }}
    />
  );
}

function Argument(props: ArgumentProps) {
  const { name, hint, schema, value, onChange } = props;
  const options = schema.type === "boolean" ? [true, false] : schema.enum;
  const [typing, setTyping] = useState(false);
  if (!Array.isArray(options) || (value !== undefined && (typing || !options.includes(value))))
    return (
      <TypedArgument
        {...props}
        onChange={(changed) => {
          setTyping(changed !== undefined);
          onChange(changed);
        }}
      />
    );
  return (
    <Field label={name} hint={hint}>
      <Select
        value={options.indexOf(value)}
        onChange={({ target }) => onChange([...options, FROM_TEMPLATE][Number(target.value)])}
      >
        <option value={-1}>{schema.default == null ? "Not set" : `Default (${show(schema.default)})`}</option>
        {options.map((option, n) => (
          <option key={show(option)} value={n}>
            {show(option)}
          </option>
        ))}
        <option value={options.length}>From a template…</option>
      </Select>
    </Field>
  );
}

export function Arguments({ taskId, root, schema = root, values, onChange }: ArgumentsProps) {
  const declared = asSchema(schema.properties);
  const isOptional = (name: string) => Number(!requiredOf(schema).includes(name));
  const names = keysOf(declared, values).sort((a, b) => isOptional(a) - isOptional(b));
  function set(name: string, value: unknown) {
    const entries = Object.entries({ ...values, [name]: value });
    onChange(Object.fromEntries(entries.filter(([, each]) => each !== undefined)));
  }
  return names.map((name) => {
    const [part, value] = [resolved(root, asSchema(fieldOf(declared, name))), fieldOf(values, name)];
    // One level of groups, since a schema may refer to itself.
    if (schema === root && propertiesOf(part).length && (value === undefined || isRecord(value))) {
      return (
        <fieldset key={name} className="answer-field stack">
          <legend className="field-label">{name}</legend>
          <Arguments
            taskId={taskId}
            root={root}
            schema={{ ...part }}
            values={value ?? {}}
            onChange={(inner) => set(name, Object.keys(inner).length ? inner : undefined)}
          />
        </fieldset>
      );
    }
    const isStray = root.properties && schema.additionalProperties === false && !fieldOf(declared, name);
    const lead = isStray ? "Not taken any more. Clear it to remove it." : !isOptional(name) && "Required.";
    const hint = [lead, part.description].filter(Boolean).join(" ");
    return (
      <Argument
        key={name}
        {...{ taskId, name, hint, value }}
        schema={part}
        onChange={(changed) => set(name, changed)}
      />
    );
  });
}
