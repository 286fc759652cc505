// Ranks the search box's results for some typed words, and tells a search from a command.

const FILLER_WORDS = new Set(["a", "an", "the", "my", "our", "to", "for", "of", "some", "new", "help"]);
// Each key is the start of a word that the page uses. Its list has what people may type instead.
const SYNONYMS = {
  secret: ["private", "privately", "hidden", "hide", "gm", "dm", "secretly", "secrets"],
  adversar: ["monster", "monsters", "enemy", "enemies", "npc", "npcs", "foe", "foes", "creature", "adversary"],
  character: ["pc", "pcs", "player", "players", "hero", "characters"],
  countdown: ["clock", "clocks", "timer", "countdowns"],
};
const STEM_BY_SYNONYM = new Map();
for (const [stem, synonyms] of Object.entries(SYNONYMS)) {
  for (const synonym of synonyms) STEM_BY_SYNONYM.set(synonym, stem);
}
// A shorter word is the start of too many others to count as one of them.
const MIN_PREFIX_LENGTH = 3;
// A typed word scores for being anywhere in a result, and again for being in its label.
const SCORE_IN_TEXT = 2;
const SCORE_IN_LABEL = 1;
// This puts a button that is named in full before those whose labels only include the words.
const SCORE_AS_NAME = 1;

// Return a text's words, in lower case and without accents.
function wordsOf(text) {
  const unaccented = text.normalize("NFKD").replace(/\p{M}/gu, "");
  return unaccented.toLowerCase().match(/\p{L}+/gu) ?? [];
}

// Return whether any of `words` starts with the typed word, or with the stem that it is a synonym of.
function matchesAny(typedWord, words) {
  const stem = STEM_BY_SYNONYM.get(typedWord) ?? typedWord;
  return words.some((word) => word.startsWith(typedWord) || word.startsWith(stem));
}

// Return the words to search for. Filler words are dropped, unless the line has nothing else.
function searchWords(line) {
  const words = wordsOf(line).filter((word) => word !== "help");
  const keywords = words.filter((word) => !FILLER_WORDS.has(word));
  return keywords.length ? keywords : words;
}

export function hasSearchWords(line) {
  return searchWords(line).length > 0;
}

function asName(text) {
  return text.toLowerCase().replace(/[…\s]+/g, " ").trim();
}

// Return whether a line is the whole label of a button. A command's general form does not count.
export function isNameOf(result, line) {
  return !result.isGeneralForm && result.name === asName(line);
}

// Return what a search needs to know about one <li> of templates/search_results.html.
export function indexResult(item) {
  const { takesText = "", fields = "" } = item.dataset;
  return {
    item,
    isGeneralForm: item.matches(".general-form"),
    name: asName(item.querySelector("b").textContent),
    labelWords: wordsOf(item.querySelector("b").textContent),
    textWords: wordsOf(item.textContent),
    fieldWords: wordsOf(fields),
    // If any text at all may follow this command's name, as with `note`, these are its words.
    freeTextCommand: wordsOf(takesText),
  };
}

// Return the results that match a line, each with its `score` and `hasEveryWord`, the best first.
export function search(results, line) {
  const words = searchWords(line);
  const matches = [];
  for (const result of results) {
    const inText = words.filter((word) => matchesAny(word, result.textWords));
    const inLabel = words.filter((word) => matchesAny(word, result.labelWords));
    const forName = isNameOf(result, line) ? SCORE_AS_NAME : 0;
    const score = SCORE_IN_TEXT * inText.length + SCORE_IN_LABEL * inLabel.length + forName;
    if (score > 0) matches.push({ ...result, score, hasEveryWord: inText.length === words.length });
  }
  return matches.sort(bestFirst);
}

function bestFirst(first, second) {
  if (first.hasEveryWord !== second.hasEveryWord) return first.hasEveryWord ? -1 : 1;
  return second.score - first.score;
}

// Return whether a line has only words. One with a number, an option or a quote is a command.
export function couldBeASearch(line) {
  const hasOnlyWords = /^\p{L}[\p{L}\p{M}\s'’-]*$/u.test(line);
  const hasOptionOrQuote = /\s['’-]/.test(line);
  return hasOnlyWords && !hasOptionOrQuote;
}

// Return whether a line starts with a command's name. Any word but the first may be cut short.
function startsWithCommand(typedWords, commandWords) {
  if (!commandWords.length || typedWords.length < commandWords.length) return false;
  if (typedWords[0] !== commandWords[0]) return false;
  return commandWords.every((word, index) => word.startsWith(typedWords[index]));
}

// Return whether a line would work as a command, but was almost surely meant as a search.
//
// As commands, "note secret" would publish the word "secret", and "add adversaries" would add a
// character of that name. Such a line is a search if its text has only words that the page uses.
export function isSearchThatLooksLikeACommand(results, line) {
  const typedWords = wordsOf(line);
  const command = results.find((result) => startsWithCommand(typedWords, result.freeTextCommand));
  if (!command) return false;
  const pageWords = [...command.textWords, ...results.flatMap((result) => [...result.labelWords, ...result.fieldWords])];

  function isUsedByThePage(word) {
    if (FILLER_WORDS.has(word) || STEM_BY_SYNONYM.has(word)) return true;
    return pageWords.some((pageWord) => {
      const isPrefix = word.length >= MIN_PREFIX_LENGTH && pageWord.startsWith(word);
      return isPrefix || word === pageWord || word === `${pageWord}s`;
    });
  }

  const text = typedWords.slice(command.freeTextCommand.length);
  return text.length > 0 && text.every(isUsedByThePage);
}
