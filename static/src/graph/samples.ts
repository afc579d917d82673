/** Short ways for tests to write documents. */

import type { Document, Task } from "./document";

export const task = (id: string, parents: string[] = [], keys: Partial<Task> = {}): Task => ({
  id,
  depends_on: parents,
  ...keys,
});

export const graph = (...tasks: Task[]): Document => ({ name: "sample", tasks });

export const chain = (length: number) =>
  Array.from({ length }, (_, n) => task(`t${n}`, n ? [`t${n - 1}`] : []));

export const parentsIn = ({ tasks }: Document) =>
  Object.fromEntries(tasks.map((task) => [task.id, task.depends_on ?? []]));
