import type { Document } from "../graph/document";

export type Variable = NonNullable<Document["variables"]>[number];
export type Inputs = Record<string, unknown>;

export const isFileInput = (value: unknown): value is { name: string; reference: string } =>
  typeof value === "object" && value !== null;

/** The form holds text. The server gives it each variable's type, and says what is wrong with it. */
export function startingValues(variables: Variable[], earlier: Inputs = {}) {
  const given = new Map(Object.entries(earlier));
  return new Map(
    variables.map(({ name, type, default_value }) => {
      const blank = type === "boolean" ? false : "";
      const value = given.get(name);
      return [name, isFileInput(value) ? value.reference : String(value ?? default_value ?? blank)];
    }),
  );
}
