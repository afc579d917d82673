import type { Document } from "../graph/document";

export type Variable = NonNullable<Document["variables"]>[number];
export type Inputs = Record<string, unknown>;

/** The form holds text. The server gives it each variable's type, and says what is wrong with it. */
export function startingValues(variables: Variable[], earlier: Inputs = {}) {
  const given = new Map(Object.entries(earlier));
  return new Map(
    variables.map(({ name, type, default_value }) => {
      const blank = type === "boolean" ? false : "";
      return [name, String(given.get(name) ?? default_value ?? blank)];
    }),
  );
}
