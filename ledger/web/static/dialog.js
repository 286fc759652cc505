// The one dialog: forms, sheets, audits and refusals.
import { morph, numb, parsed } from "./drawing.js";
import { Refused, request, wordsFor } from "./requests.js";

const ANSWER_MS = 15000;
const dialog = document.getElementById("dialog");
const content = dialog.lastElementChild;
let opened = 0;
let following = null;

export function paragraph(text, className = "", tag = "p") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

export function show(...nodes) {
  opened++;
  following = null;
  content.replaceChildren(...nodes);
  dialog.ariaLabel = content.querySelector("h2")?.textContent ?? "Details";
  numb(dialog);
  if (!dialog.open) dialog.showModal();
  // On a phone, a focused box would raise the keyboard over the choices.
  const wanted = matchMedia("(pointer: fine)").matches && content.querySelector("input:required:not([type=radio])");
  (wanted || dialog.querySelector("button")).focus();
  content.dispatchEvent(new Event("shown", { bubbles: true }));
}

export function close() {
  dialog.close();
}

export async function fetched(url, selector) {
  const response = await request(url, ANSWER_MS);
  const text = await response.text();
  if (!response.ok) throw new Refused(text);
  return selector ? parsed(text).querySelector(selector) : parsed(text);
}

// With a selector, the address is a whole page, and that part of it is kept current.
export async function open(url, selector) {
  const turn = ++opened;
  const node = await fetched(url, selector).catch((error) => paragraph(wordsFor(error), "refused"));
  if (turn !== opened) return;
  show(node);
  if (selector) following = [url, selector];
}

export async function refresh() {
  if (!dialog.open || !following) return;
  const turn = opened;
  const fresh = await fetched(...following).catch(() => null);
  if (!fresh || turn !== opened) return;
  morph(content.firstElementChild, fresh);
  // An own-roll words itself as it is put in.
  for (const each of content.querySelectorAll("own-roll")) each.replaceWith(each.cloneNode(true));
}
