const MOST_CHARACTERS = 100_000;
const MOST_MARKS_IN_A_PARAGRAPH = 2000;
const MARK = /[*~[\]]|(?<![a-z\d])_|_(?![a-z\d])/gi;
const PARAGRAPH_END = /\n[ \t]*\r?\n|\n[-*+] (?=\S)/;
const DEEP_NESTING = /^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t])){40}/m;

/** The parser's time grows with the square of a paragraph's marks, so a model stuck in a loop could freeze the page. */
export function isQuickToParse(text: string) {
  if (text.length > MOST_CHARACTERS || DEEP_NESTING.test(text)) return false;
  const work = text.split(PARAGRAPH_END).reduce((sum, part) => sum + (part.match(MARK)?.length ?? 0) ** 2, 0);
  return work <= MOST_MARKS_IN_A_PARAGRAPH ** 2;
}
