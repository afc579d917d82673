/** Names that follow a title, until someone chooses one. */

const wordsOf = (title: string) => title.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
const LONGEST = 60;
const cut = (name: string) => [...name].slice(0, LONGEST).join("");

/** The id that a task deserves for its title, or nothing if it should keep the one that it has. */
export const idForTitle = (id: string, title = "") =>
  /^task_\d+$/.test(id) ? cut(wordsOf(title).join("_")) : "";

export const nameForTitle = (name: string, title = "") =>
  /^untitled(-\d+)?$/.test(name) && title !== UNTITLED ? cut(wordsOf(title).join("-").toLowerCase()) : "";

export const UNTITLED = "Untitled graph";
