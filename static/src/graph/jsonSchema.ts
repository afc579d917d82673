import { isRecord } from "./document";

/** As much of JSON Schema as the forms read. Whatever else a schema holds is kept as it is. */
export interface JsonSchema {
  type?: string | string[];
  description?: string;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  items?: JsonSchema;
  enum?: unknown[];
  default?: unknown;
  anyOf?: JsonSchema[];
  $ref?: string;
  [keyword: string]: unknown;
}

/** A draft's schema may hold anything, anywhere. */
export const asSchema = (value: unknown): JsonSchema => (isRecord(value) ? value : {});

export const propertiesOf = ({ properties }: JsonSchema) =>
  Object.entries(asSchema(properties)).map(([name, part]): [string, JsonSchema] => [name, asSchema(part)]);

export const requiredOf = ({ required }: JsonSchema) => (Array.isArray(required) ? required : []);

/** Looks through a `$ref`, and through the `anyOf` by which a value may also be null. */
export function resolved(root: JsonSchema, schema: JsonSchema): JsonSchema {
  const options = Array.isArray(schema.anyOf)
    ? schema.anyOf.map(asSchema).filter(({ type }) => type !== "null")
    : [];
  const part = options.length === 1 ? { ...options[0], ...schema } : schema;
  if (typeof part.$ref !== "string") return part;
  const path = part.$ref.split("/").slice(1);
  return { ...path.reduce((found, key) => asSchema(found[key]), root), ...part };
}
