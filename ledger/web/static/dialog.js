// Controls the page's one dialog, which shows forms, sheets, audits and refusals.
import { ignoreTapsBriefly, parseHtml, patchChildren } from "./dom_updates.js";
import { Refused, errorMessage, request } from "./requests.js";

const TIMEOUT_MS = 15000;

const dialog = document.getElementById("dialog");
const content = dialog.lastElementChild;
// This rises whenever something else is asked for, so that a fetch which comes back late is dropped.
let version = 0;
// The URL and the selector of the content, if `refresh` should keep it up to date.
let liveSource = null;
let shownUrl = null;
let hasPushedState = false;
// The last form that was closed with typing in it, and its URL. It opens again as it was left.
let halfFilled = null;

// Make an element that holds this text. It is a paragraph unless `tag` says otherwise.
export function paragraph(text, className = "", tag = "p") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// Open the dialog with these nodes as its content.
export function show(...nodes) {
  version++;
  liveSource = null;
  shownUrl = null;
  content.replaceChildren(...nodes);
  dialog.ariaLabel = content.querySelector("h2")?.textContent ?? "Details";
  ignoreTapsBriefly(dialog);
  if (!dialog.open) {
    dialog.showModal();
    // This gives the browser's Back something to close, in place of the page.
    if (!history.state?.isDialog) history.pushState({ isDialog: true }, "");
    hasPushedState = true;
  }
  // On a phone, focusing a box would raise the keyboard over the choices.
  const hasMouse = matchMedia("(pointer: fine)").matches;
  const firstBox = hasMouse ? content.querySelector("input:required:not([type=radio])") : null;
  (firstBox ?? dialog.querySelector("button")).focus();
  content.dispatchEvent(new Event("shown", { bubbles: true }));
}

// Close the dialog because its work is done.
export function close() {
  shownUrl = null;
  dialog.close();
}

// A roll is never kept, since its old faces could go unnoticed into the next one.
function isWorthKeeping(form) {
  const boxes = [...form.querySelectorAll(".field input")];
  return !form.elements.dice && boxes.some((box) => box.value !== box.defaultValue);
}

dialog.addEventListener("close", () => {
  if (dialog.open) return;
  const form = content.querySelector("form[data-rehearses]");
  if (shownUrl && form && isWorthKeeping(form)) halfFilled = { url: shownUrl, form };
});

addEventListener("popstate", () => {
  if (dialog.open) dialog.close();
  // The dialog was closed some other way, so this Back was meant for the page.
  else if (hasPushedState && !history.state?.isDialog) history.back();
  hasPushedState = false;
});

// Fetch HTML and return it as nodes, or only the element that matches the selector.
export async function fetchHtml(url, selector) {
  const response = await request(url, TIMEOUT_MS);
  const text = await response.text();
  if (!response.ok) throw new Refused(text);
  return selector ? parseHtml(text).querySelector(selector) : parseHtml(text);
}

// Show the HTML at a URL. With a selector, the URL is a whole page, and only that part of it is
// shown and kept up to date.
export async function open(url, selector) {
  const askedAt = ++version;
  const node = await fetchHtml(url, selector).catch((error) => paragraph(errorMessage(error), "refused"));
  if (askedAt !== version) return;
  const isResumed = halfFilled?.url === url;
  show(isResumed ? halfFilled.form : node);
  if (isResumed) halfFilled = null;
  shownUrl = url;
  if (selector) liveSource = { url, selector };
}

// Fetch the dialog's content again, if it is a part of a page.
export async function refresh() {
  if (!dialog.open || !liveSource) return;
  const askedAt = version;
  const node = await fetchHtml(liveSource.url, liveSource.selector).catch(() => null);
  if (!node || askedAt !== version) return;
  patchChildren(content.firstElementChild, node);
  // An <own-roll> writes its text when it is inserted, so each one has to be inserted again.
  for (const ownRoll of content.querySelectorAll("own-roll")) ownRoll.replaceWith(ownRoll.cloneNode(true));
}

// Open the form of a button that has to ask for more before it can give its command.
export function openFormOf(button) {
  return open(`form?${new URLSearchParams({ tap: button.dataset.tap })}`);
}
