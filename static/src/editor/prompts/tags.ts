/** Finds Jinja's tags for colouring and completion. The server alone decides what a template means. */

interface Span {
  from: number;
  to: number;
}

export interface Tag extends Span {
  closed: boolean;
  comment: boolean;
  /** It has no braces. */
  bare?: boolean;
}

const STRING = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`;
const RAW = String.raw`\{%[-+]?\s*raw\s*[-+]?%\}.*?(?=\{%[-+]?\s*endraw|$)`;
const COMMENT = String.raw`\{#(?:[-\s](?:(?!\{#).)*?|[^{}"]*?)#\}`;
const OPENER = String.raw`\{\{(?!\{|\s*(?:${STRING})\s*:)|\{%[-+]?(?=\s*[a-z]{2})`;
// A tag that is still being typed ends with its line, or where the next one starts.
const TAG = new RegExp(
  String.raw`(?<raw>${RAW})|(?<comment>${COMMENT})|(?:${OPENER})(?:(?<closed>(?:(?!\{[{%]).)*?(?:\}\}|%\}))|(?:(?!\{[{%])[^\n])*)`,
  "gs",
);
const TOKEN = new RegExp(
  String.raw`(?<string>${STRING})|(?<filter>\|\s*\w+)|(?<name>[\p{XID_Continue}]+)`,
  "gu",
);
const KEYWORD = /^(?:if|elif|else|for|in|is|not|and|or|set|with|macro|raw|end\w+|true|false|none|\d+)$/;

/** An `expression` is all one tag, unless its author gave it braces anyway. */
export function findTags(text: string, expression = false): Tag[] {
  if (expression && !text.trimStart().startsWith("{{"))
    return [{ from: 0, to: text.length, closed: true, comment: false, bare: true }];
  return Array.from(text.matchAll(TAG), ({ index, 0: source, groups = {} }) => ({
    from: index,
    to: index + (groups.raw ? source.indexOf("%}") + 2 : source.length),
    closed: Boolean(groups.closed ?? groups.comment ?? groups.raw),
    comment: Boolean(groups.comment),
  }));
}

export function tokensOf(text: string, tag: Tag) {
  return Array.from(text.slice(tag.from, tag.to).matchAll(TOKEN), ({ index, 0: source, groups = {} }) => ({
    from: tag.from + index,
    to: tag.from + index + source.length,
    kind: groups.string ? "string" : groups.filter || KEYWORD.test(source) ? "keyword" : "name",
    text: groups.string ? source.slice(1, -1) : source,
  }));
}
