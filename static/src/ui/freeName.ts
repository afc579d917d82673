/** `wanted`, or the first of `wanted-2`, `wanted-3`… that nothing in `existing` is called. */
export function freeName(wanted: string, existing: { name: string }[]) {
  const taken = new Set(existing.map(({ name }) => name));
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted}-${number}`;
  return name;
}
