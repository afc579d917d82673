/** Reads an `output_schema` as a list of fields, and writes it back with every other keyword intact. */

import { asSchema, type JsonSchema, propertiesOf, requiredOf } from "../../../graph/jsonSchema";

export const KINDS = {
  string: "Text",
  number: "Number",
  integer: "Whole number",
  boolean: "Yes or no",
  choice: "One of…",
  object: "Group of fields",
};
export type Kind = keyof typeof KINDS;

export interface AnswerField {
  name: string;
  required: boolean;
  schema: JsonSchema;
}

export const NO_FIELDS: JsonSchema = { type: "object", additionalProperties: false };

export const fieldsOf = (group: JsonSchema): AnswerField[] =>
  propertiesOf(group).map(([name, schema]) => ({ name, schema, required: requiredOf(group).includes(name) }));

export const withFields = (group: JsonSchema, fields: AnswerField[]): JsonSchema => ({
  ...group,
  properties: Object.fromEntries(fields.map(({ name, schema }) => [name, schema])),
  required: fields.filter((field) => field.required).map((field) => field.name),
});

export const isList = (schema: JsonSchema) => schema.type === "array";

/** A list's item, or else the value itself. */
export const itemOf = (schema: JsonSchema) => (isList(schema) ? asSchema(schema.items) : schema);

export const withItem = (schema: JsonSchema, value: JsonSchema): JsonSchema =>
  isList(schema) ? { ...schema, items: value } : { ...value, description: schema.description };

export function asList(schema: JsonSchema, list: boolean): JsonSchema {
  const { description } = schema;
  const value = { ...itemOf(schema), description: undefined };
  return list ? { type: "array", items: value, description } : { ...value, description };
}

/** Undefined for what only JSON can express. */
export function kindOf({ type, enum: choices }: JsonSchema): Kind | undefined {
  if (choices)
    return Array.isArray(choices) && choices.every((each) => typeof each === "string") ? "choice" : undefined;
  return typeof type === "string" && Object.hasOwn(KINDS, type) ? (type as Kind) : undefined;
}

export function blankOf(kind: Kind): JsonSchema {
  if (kind === "choice") return { type: "string", enum: ["low", "high"] };
  return kind === "object" ? NO_FIELDS : { type: kind };
}
