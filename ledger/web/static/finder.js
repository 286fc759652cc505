// The search box. It sifts every offer and every form, and Enter gives what was typed as a line.
import { act } from "./acting.js";
import { fetched } from "./dialog.js";

const MOST_FOUND = 12;
const typed = [];
let recalled = 0;
let all = [];

const wordsOf = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/\p{L}+/gu) ?? [];

function sift() {
  const [line, list] = ["line", "found"].map((id) => document.getElementById(id));
  if (!line) return;
  const wanted = wordsOf(line.value).filter((word) => word !== "help");
  const has = (words, word) => words.some((each) => each.startsWith(word));
  const score = ({ name, words }) => wanted.reduce((sum, word) => sum + 2 * has(words, word) + has(name, word), 0);
  const found = wanted.length
    ? all.filter(score).sort((one, other) => score(other) - score(one)).slice(0, MOST_FOUND)
    : all.filter(({ item }) => item.matches(".whole"));
  list.replaceChildren(...found.map(({ item }) => item));
  list.hidden = !found.length || !(line.value || line.closest("dialog") || line.dataset.browsing);
}

export async function load() {
  const items = await fetched("commands").catch(() => null);
  all = [...(items?.children ?? [])].map((item) => ({ item, name: wordsOf(item.querySelector("b").textContent), words: wordsOf(item.textContent) }));
  sift();
}

export function dismiss() {
  const line = document.querySelector(".toolbar #line");
  if (!line) return;
  delete line.dataset.browsing;
  document.getElementById("found").hidden = true;
}

export async function give(form) {
  const input = form.elements.line;
  const line = input.value.trim();
  if (line === "help") return;
  recalled = typed.push(line);
  // The box is free at once for the next line, which waits its turn.
  input.value = "";
  dismiss();
  const accepted = await act({ line }, form);
  if (!accepted && !input.value) input.value = line;
}

document.addEventListener("focusin", (event) => event.target.id === "line" && load());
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
