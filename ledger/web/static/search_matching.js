// Tells what words in the search box find, and whether they are a search or a command.

const FILLERS = new Set("a an the my our to for of some new help".split(" "));
// What people call things, and the start of the page's own word for each.
const ALSO_CALLED = {
  secret: "private privately hidden hide gm dm secretly secrets",
  adversar: "monster monsters enemy enemies npc npcs foe foes creature adversary",
  character: "pc pcs player players hero characters",
  countdown: "clock clocks timer countdowns",
};
const OWN_WORD = new Map(Object.entries(ALSO_CALLED).flatMap(([own, others]) => others.split(" ").map((other) => [other, own])));
// Shorter words than this start too many others to say anything.
const LEAST_START = 3;

const wordsOf = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/\p{L}+/gu) ?? [];
const has = (words, word) => words.some((each) => each.startsWith(word) || (OWN_WORD.has(word) && each.startsWith(OWN_WORD.get(word))));

function wanted(line) {
  const words = wordsOf(line).filter((word) => word !== "help");
  const telling = words.filter((word) => !FILLERS.has(word));
  return telling.length ? telling : words;
}

export function resultOf(item) {
  const name = wordsOf(item.querySelector("b").textContent);
  const { takesText = "", fields = "" } = item.dataset;
  return { item, name, words: wordsOf(item.textContent), takesText: wordsOf(takesText), terms: [...name, ...wordsOf(fields)] };
}

// The best come first. One that `isWhole` has every word.
export function search(results, line) {
  const words = wanted(line);
  const scored = results.map((result) => ({
    ...result,
    score: words.reduce((sum, word) => sum + 2 * has(result.words, word) + has(result.name, word), 0),
    isWhole: words.every((word) => has(result.words, word)),
  }));
  return scored.filter(({ score }) => score).sort((one, other) => other.isWhole - one.isWhole || other.score - one.score);
}

export function isBlank(line) {
  return !wanted(line).length;
}

// A number, an option or a quote is what only a command has.
export function isOnlyWords(line) {
  return /^\p{L}[\p{L}\p{M}\s'’-]*$/u.test(line) && !/\s['’-]/.test(line);
}

// As a command, "note secret" would publish the word "secret", and "add adversaries" would name a
// character. Such a line is a search if its text has nothing but the page's own words.
export function wouldTakeASearchForText(results, line) {
  const typed = wordsOf(line);
  const isTyped = (word, at) => (at ? typed[at] && word.startsWith(typed[at]) : word === typed[0]);
  const command = results.find(({ takesText }) => takesText.length && takesText.every(isTyped));
  if (!command) return false;
  const text = typed.slice(command.takesText.length);
  const terms = [...command.words, ...results.flatMap((result) => result.terms)];
  const isTerm = (word) => terms.some((term) => term === word || `${term}s` === word || (word.length >= LEAST_START && term.startsWith(word)));
  return text.length > 0 && text.every((word) => FILLERS.has(word) || OWN_WORD.has(word) || isTerm(word));
}
