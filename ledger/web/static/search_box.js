// The search box. It sifts every offer and every form. Enter gives a command, or takes the top result.
import { act, tell } from "./acting.js";
import { fetched } from "./dialog.js";
import { UNREACHABLE } from "./requests.js";
import { isBlank, isOnlyWords, resultOf, search, wouldTakeASearchForText } from "./search_matching.js";

const MOST_FOUND = 12;
// Fewer letters than this may be a slip of the finger.
const LEAST_TO_ACT = 3;
const typed = [];
let recalled = 0;
let all = [];

function sift() {
  const [line, list] = ["line", "found"].map((id) => document.getElementById(id));
  if (!line) return;
  const found = isBlank(line.value) ? all.filter(({ item }) => item.matches(".whole")) : search(all, line.value).slice(0, MOST_FOUND);
  list.replaceChildren(...found.map(({ item }) => item));
  list.hidden = !found.length || !(line.value || line.closest("dialog") || line.dataset.browsing);
}

// Resolves to whether the list is now that of the table as it stands.
async function refill() {
  const items = await fetched("commands").catch(() => null);
  if (items) all = [...items.children].map(resultOf);
  return !!items;
}

export async function load() {
  await refill();
  sift();
}

export function dismiss() {
  const line = document.querySelector(".toolbar #line");
  if (!line) return;
  delete line.dataset.browsing;
  document.getElementById("found").hidden = true;
}

// A result that acts at once is taken only if no other fits as well, since it would be a guess.
function topResult(line) {
  const [best, next] = search(all, line);
  const control = best?.isWhole && best.item.querySelector("button");
  if (!control) return null;
  const isRivalled = next?.isWhole && next.score === best.score && !next.item.matches(".whole");
  return (isRivalled || line.length < LEAST_TO_ACT) && control.dataset.asks === undefined ? null : control;
}

// `take` does what a tap on a result does.
export async function give(form, take) {
  const input = form.elements.line;
  const line = input.value.trim();
  if (line === "help") return;
  recalled = typed.push(line);
  // The box is free at once for the next line, which waits its turn.
  input.value = "";
  dismiss();
  const maySearch = isOnlyWords(line);
  let isSearch = false;

  async function intent() {
    // The list may lack what the lines before this one have made.
    if (maySearch && !(await refill()) && !all.length) return tell(form, UNREACHABLE, { bad: true });
    isSearch = maySearch && wouldTakeASearchForText(all, line);
    return isSearch ? null : { line };
  }

  function isFoundInstead(refusal) {
    isSearch = maySearch && refusal.bad_usage && !!search(all, line)[0]?.isWhole;
    return isSearch;
  }

  if (await act(intent, form, isFoundInstead)) return;
  const control = isSearch && topResult(line);
  if (control) return take(control, form);
  if (!input.value) input.value = line;
  if (!isSearch) return;
  sift();
  tell(form, "Nothing was written. Pick from the list. To give words as a command's text, put them in quotes.");
}

document.addEventListener("focusin", (event) => event.target.id === "line" && load());
document.addEventListener("acted", () => document.activeElement.id === "line" && load());
document.addEventListener("input", (event) => event.target.id === "line" && sift());
document.addEventListener("click", ({ target }) => {
  if (target.id !== "line") return dismiss();
  target.dataset.browsing = "yes";
  sift();
});
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const line = document.getElementById("line");
  if (key === "/" && line && !target.matches("input, select")) {
    event.preventDefault();
    return line.focus();
  }
  if (!target.closest(".finder")) return;
  if (key === "Escape") return dismiss();
  const by = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (!by) return;
  event.preventDefault();
  if (target === line && (by < 0 || recalled < typed.length)) {
    recalled = Math.max(0, recalled + by);
    line.value = typed[recalled] ?? "";
    return;
  }
  line.dataset.browsing = "yes";
  if (target === line) sift();
  const stops = [line, ...document.querySelectorAll("#found button")];
  stops[stops.indexOf(target) + by]?.focus();
});
