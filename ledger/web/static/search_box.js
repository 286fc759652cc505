// Runs the search box, which lists the buttons and forms that match what is typed.
//
// Enter sends the line as a command or, if the line is a search, presses its top result.
import { act, intentOfButton, showNotice } from "./acting.js";
import { fetchHtml, openFormOf } from "./dialog.js";
import { UNREACHABLE } from "./requests.js";
import { couldBeASearch, hasSearchWords, indexResult, isNameOf, isSearchThatLooksLikeACommand, search } from "./search_matching.js";

const MAX_RESULTS_SHOWN = 12;
// A shorter search may be a slip of the finger, so it never gives a command at once.
const MIN_LENGTH_TO_ACT = 3;
const PICK_FROM_THE_LIST = "Nothing was written. Pick from the list. To give words as a command's text, put them in quotes.";

const sentLines = []; // The up and down arrows go through these.
let sentLineIndex = 0;
let allResults = [];

// A player's search box exists only while its dialog is open.
function searchInput() {
  return document.getElementById("line");
}

function resultList() {
  return document.getElementById("search-results");
}

// With nothing typed, a player sees what they can do now, and the GM sees the form of every command.
function showResults() {
  const input = searchInput();
  if (!input) return;
  const results = hasSearchWords(input.value)
    ? search(allResults, input.value).slice(0, MAX_RESULTS_SHOWN)
    : allResults.filter((result) => result.isGeneralForm !== Boolean(input.closest("dialog")));
  resultList().replaceChildren(...results.map((result) => result.item));
  // On the GM's screen the list covers the table, so it is shown only when it is asked for.
  const isWanted = input.value || input.closest("dialog") || input.dataset.browsing;
  resultList().hidden = !(results.length && isWanted);
}

// Hide the list under the GM's search box. A player's list closes with its dialog.
function hideResults() {
  const input = searchInput();
  if (!input?.closest(".toolbar")) return;
  delete input.dataset.browsing;
  resultList().hidden = true;
}

// Show the list even though the box may be empty.
function browseResults() {
  searchInput().dataset.browsing = "yes";
  showResults();
}

// Fetch everything that this seat can do now, and resolve to whether that worked.
async function fetchResults() {
  const items = await fetchHtml("commands").catch(() => null);
  if (!items) return false;
  allResults = [...items.children].map(indexResult);
  return true;
}

export async function refreshResults() {
  await fetchResults();
  showResults();
}

// Return the button that Enter should press for a search, or null if the user has to pick one.
function topResultButton(line) {
  const [best, second] = search(allResults, line);
  if (!best?.hasEveryWord) return null;
  const button = best.item.querySelector("button");
  // Opening the wrong form does no harm, but giving the wrong command does.
  if ("asks" in button.dataset) return button;
  const isTied = second?.hasEveryWord && second.score === best.score && !second.isGeneralForm;
  return isTied || line.length < MIN_LENGTH_TO_ACT ? null : button;
}

// Handle Enter in the box.
export async function submitLine(form) {
  const input = form.elements.line;
  const line = input.value.trim();
  sentLines.push(line);
  sentLineIndex = sentLines.length;
  // Clear the box at once, so that the next line can be typed while this one is being sent.
  input.value = "";
  hideResults();
  let isSearch = false;
  let topResult = null;

  // This is called when the line's turn in the queue comes. It returns null to send nothing.
  async function intent() {
    const namesAButton = () => allResults.some((result) => isNameOf(result, line));
    if (!couldBeASearch(line) && !namesAButton()) return { line };
    // The lines before this one may have added things to the list.
    await fetchResults();
    if (!allResults.length) {
      showNotice(form, UNREACHABLE, { bad: true });
      return null;
    }
    isSearch = namesAButton() || isSearchThatLooksLikeACommand(allResults, line);
    return isSearch ? null : { line };
  }

  // Words that are not a whole command, such as "short rest", may still match a result.
  function treatRefusalAsSearch(refusal) {
    const matchesAResult = Boolean(search(allResults, line)[0]?.hasEveryWord);
    isSearch = couldBeASearch(line) && refusal.bad_usage && matchesAResult;
    return isSearch;
  }

  function pressTopResult() {
    topResult = isSearch ? topResultButton(line) : null;
    if (!topResult) return null;
    if (!("asks" in topResult.dataset)) return intentOfButton(topResult);
    openFormOf(topResult);
    return null;
  }

  const wasAccepted = await act(intent, form, { handleRefusal: treatRefusalAsSearch, otherwise: pressTopResult });
  if (wasAccepted || topResult) return;
  // Put the line back to be edited, unless the user has started on another.
  if (!input.value) input.value = line;
  if (isSearch) {
    showResults();
    showNotice(form, PICK_FROM_THE_LIST);
  }
}

// In the box, the arrows go through the lines that were sent. Below the last come the results.
function handleArrowKey(target, direction) {
  const input = searchInput();
  if (target === input) {
    if (direction < 0 || sentLineIndex < sentLines.length) {
      sentLineIndex = Math.max(0, sentLineIndex + direction);
      input.value = sentLines[sentLineIndex] ?? "";
      return;
    }
    browseResults();
  }
  input.dataset.browsing = "yes";
  const focusOrder = [input, ...resultList().querySelectorAll("button")];
  focusOrder[focusOrder.indexOf(target) + direction]?.focus();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "/" && searchInput() && !target.matches("input, select")) {
    event.preventDefault();
    searchInput().focus();
    return;
  }
  if (!target.closest(".search-box")) return;
  if (key === "Escape") {
    hideResults();
  } else if (key === "ArrowDown" || key === "ArrowUp") {
    event.preventDefault();
    handleArrowKey(target, key === "ArrowDown" ? 1 : -1);
  }
});

document.addEventListener("focusin", ({ target }) => {
  if (target === searchInput()) refreshResults();
});

// A command has been answered, so what can be done may have changed.
document.addEventListener("acted", () => {
  if (document.activeElement === searchInput()) refreshResults();
});

document.addEventListener("input", ({ target }) => {
  if (target === searchInput()) showResults();
});

document.addEventListener("click", ({ target }) => {
  if (target === searchInput()) browseResults();
  else hideResults();
});
