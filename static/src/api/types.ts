import type { components } from "./schema.generated";

/** The server's own request and reply shapes. `make types` regenerates them. */
export type Schemas = components["schemas"];
