import { Plus, X } from "lucide-react";
import { useState } from "react";
import { idMaker, isRecord } from "../../../graph/document";
import type { JsonSchema } from "../../../graph/jsonSchema";
import { Button, IconButton } from "../../../ui/Button";
import { Checkbox, Field, Input, Select, Textarea } from "../../../ui/Field";
import { LinesField, NameField } from "../fields";
import {
  type AnswerField,
  asList,
  blankOf,
  fieldsOf,
  isList,
  itemOf,
  KINDS,
  type Kind,
  kindOf,
  NO_FIELDS,
  withFields,
  withItem,
} from "./answerSchema";

/** `inside` names the groups that hold the field. */
type Rename = (inside: string[], old: string, wanted: string) => Promise<void>;

interface FieldRowProps {
  field: AnswerField;
  onRename: Rename;
  /** With nothing, the field is removed. */
  onChange(field?: AnswerField): void;
}

function FieldRow({ field, onRename, onChange }: FieldRowProps) {
  const { name, schema, required } = field;
  const item = itemOf(schema);
  const kind = kindOf(item);
  const setSchema = (schema: JsonSchema) => onChange({ ...field, schema });
  const setItem = (changed: JsonSchema) => setSchema(withItem(schema, changed));
  return (
    <fieldset className="answer-field stack" aria-label={`Field ${name}`}>
      <div className="alias">
        <NameField label="Name" value={name} onCommit={(wanted) => onRename([], name, wanted)} />
        <Field label="Holds">
          <Select value={kind ?? ""} onChange={({ target }) => setItem(blankOf(target.value as Kind))}>
            {!kind && <option value="">As in the JSON</option>}
            {Object.entries(KINDS).map(([key, label]) => (
              <option key={key} value={key}>
                {label}
              </option>
            ))}
          </Select>
        </Field>
        <IconButton icon={X} label={`Remove the field ${name}`} onClick={() => onChange()} />
      </div>
      <Input
        dir="auto"
        aria-label="Description"
        placeholder="What the agent should put here"
        value={String(schema.description ?? "")}
        onChange={({ target }) => setSchema({ ...schema, description: target.value || undefined })}
      />
      <div className="row options-row">
        <Checkbox
          label="A list"
          checked={isList(schema)}
          onChange={({ target }) => setSchema(asList(schema, target.checked))}
        />
        <Checkbox
          label="Required"
          checked={required}
          onChange={({ target }) => onChange({ ...field, required: target.checked })}
        />
      </div>
      {kind === "choice" && (
        <LinesField
          label="Choices"
          value={item.enum as string[]}
          onChange={(choices) => setItem({ ...item, enum: choices })}
        />
      )}
      {kind === "object" && (
        <Group
          schema={item}
          onChange={setItem}
          onRename={(inside, ...names) => onRename([name, ...inside], ...names)}
          addLabel={`Add a field to ${name}`}
        />
      )}
    </fieldset>
  );
}

function Group({
  schema,
  onChange,
  onRename,
  addLabel,
}: {
  schema: JsonSchema;
  onChange(schema: JsonSchema): void;
  onRename: Rename;
  addLabel: string;
}) {
  const fields = fieldsOf(schema);
  const store = (changed: AnswerField[]) => onChange(withFields(schema, changed));
  function add() {
    const name = idMaker(fields.map((field) => ({ id: field.name })))("field_1");
    store([...fields, { name, required: true, schema: blankOf("string") }]);
  }
  return (
    <>
      {fields.map((field, n) => (
        // Keyed by place, so that a rename keeps the row, and with it the focus.
        <FieldRow
          key={n}
          field={field}
          onRename={onRename}
          onChange={(changed) => store(changed ? fields.with(n, changed) : fields.toSpliced(n, 1))}
        />
      ))}
      <div>
        <Button size="small" icon={Plus} onClick={add}>
          {addLabel}
        </Button>
      </div>
    </>
  );
}

interface AnswerFieldsProps {
  schema: JsonSchema | null | undefined;
  onChange(schema: JsonSchema | undefined): void;
}

function SchemaText({ schema, onChange }: AnswerFieldsProps) {
  const [draft, setDraft] = useState<{ text: string; error?: string } | null>(null);
  function type(text: string) {
    try {
      const parsed: unknown = text.trim() ? JSON.parse(text) : undefined;
      if (parsed !== undefined && !isRecord(parsed)) throw new Error("A schema is an object, in { }.");
      onChange(parsed);
      setDraft({ text });
    } catch (error) {
      setDraft({ text, error: `Not stored yet. ${(error as Error).message}` });
    }
  }
  return (
    <Field label="JSON Schema" error={draft?.error}>
      <Textarea
        rows={10}
        className="schema-text"
        spellCheck={false}
        value={draft?.text ?? (schema ? JSON.stringify(schema, null, 2) : "")}
        onChange={({ target }) => type(target.value)}
        onBlur={() => draft?.error || setDraft(null)}
      />
    </Field>
  );
}

export function AnswerFields({ schema, onChange, onRename }: AnswerFieldsProps & { onRename: Rename }) {
  const [asJson, setAsJson] = useState(false);
  const hasFields = !schema || schema.type === "object" || "properties" in schema;
  return (
    <div className="stack aliases">
      <p className="small muted">
        With fields the answer is checked data, and later tasks can use each by name.
      </p>
      {asJson || !hasFields ? (
        <SchemaText schema={schema} onChange={onChange} />
      ) : (
        <Group
          schema={schema ?? NO_FIELDS}
          addLabel="Add a field"
          onRename={onRename}
          onChange={(changed) => onChange(fieldsOf(changed).length ? changed : undefined)}
        />
      )}
      <Checkbox
        label="Edit as JSON Schema"
        checked={asJson || !hasFields}
        disabled={!hasFields}
        onChange={({ target }) => setAsJson(target.checked)}
      />
    </div>
  );
}
