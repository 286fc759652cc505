// Sends the user's commands to the server in order, each exactly once, and shows the answers.
//
// An "intent" is what the user asked for: a typed line, or an action with its values. A "request"
// is an intent with a retry id, the draw that it expects, and a salt for its dice.
import { close, paragraph, show } from "./dialog.js";
import { changeWithoutStrayInput, ignoreTapsBriefly, parseHtml, patchChildren } from "./dom_updates.js";
import { randomHex, verifyRoll } from "./proof.js";
import { Refused, errorMessage, request as send } from "./requests.js";

const ANSWER_SHOWN_MS = 12000;
const SLOW_NOTICE_MS = 2000;
const TIMEOUT_MS = 6000;
const PREVIEW_TIMEOUT_MS = 30000;
const CATCH_UP_MS = 1500;
const RETRY_DELAY_MS = 250;
const MOST_ATTEMPTS = 4;
export const IN_DOUBT = "The table cannot be reached, so that may not have counted.";

const answerBox = document.getElementById("answer");
let queue = Promise.resolve();
let nextDraw = null;
let follower = null; // This keeps the tab up to date with the table.
let hideTimer = null;
let unanswered = []; // These requests got no answer, so they may or may not have arrived.

function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

// Record the sealed draw that the next roll will use.
export function announceDraw(draw) {
  nextDraw = draw;
}

export function keepUpWith(tableFollower) {
  follower = tableFollower;
}

// Fetch the latest state of the table, but do not wait long for it.
function catchUp() {
  return Promise.race([follower.catchUp(), sleep(CATCH_UP_MS)]);
}

// Show nodes in the answer box. Unless `stays` is set, they go away after a while.
export function say(nodes, { bad = false, stays = bad } = {}) {
  const message = document.createElement("div");
  message.className = bad ? "bad" : "";
  message.tabIndex = 0;
  message.append(...nodes);
  changeWithoutStrayInput(() => answerBox.replaceChildren(message));
  ignoreTapsBriefly(message);
  clearTimeout(hideTimer);
  if (!stays) hideTimer = setTimeout(() => message.remove(), ANSWER_SHOWN_MS);
}

// Clear the answer box if it is about an older entry. A warning about a lost request stays.
export function clearOutdatedAnswer(newestEntry) {
  const shownEntry = Number(answerBox.firstChild?.dataset.entry);
  if (!unanswered.length && shownEntry < newestEntry) answerBox.replaceChildren();
}

// Post JSON or a file, and return the JSON answer. Any other answer is returned as an error.
export async function post(path, body, timeoutMs = TIMEOUT_MS) {
  const isFile = body instanceof Blob;
  const response = await send(path, timeoutMs, {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
  });
  const text = await response.text();
  const isJson = response.headers.get("Content-Type")?.includes("json");
  return isJson ? JSON.parse(text) : { error: text };
}

// Return the part of a form that shows messages, if the form is in the open dialog.
function outcomeArea(form) {
  return form?.closest("dialog[open]") ? form.querySelector(".outcome") : null;
}

// Show a notice in the form if it is open, and otherwise in the answer box.
export function showNotice(form, text, options) {
  const outcome = outcomeArea(form);
  if (outcome) outcome.replaceChildren(paragraph(text, "notice"));
  else say([paragraph(text)], options);
}

// Send a request, with retries, and return its answer or null. Every attempt has the same id, so
// the ledger makes one entry however many of them arrive.
async function deliver(request, form) {
  const slowNotice = setTimeout(() => {
    showNotice(form, "No answer yet. Still trying, and it will count only once.", { stays: true });
  }, SLOW_NOTICE_MS);
  try {
    for (let attempt = 1; attempt <= MOST_ATTEMPTS; attempt++) {
      try {
        return await post("act", request);
      } catch (error) {
        // If a proxy refuses a later attempt, an earlier one may still have arrived.
        if (attempt === 1 && error instanceof Refused) return { error: error.message };
      }
      await sleep(RETRY_DELAY_MS * attempt);
    }
    return null;
  } finally {
    clearTimeout(slowNotice);
  }
}

function offerToResend(request, text) {
  const button = paragraph("Send it again", "quiet", "button");
  button.addEventListener("click", () => enqueue(() => request), { once: true });
  say([paragraph(text), button], { bad: true });
}

// Once the table can be reached again, find out what became of each unanswered request.
export async function recallUnanswered() {
  for (const request of unanswered.splice(0)) {
    const answer = await post("act", { ...request, mode: "recall" }).catch(() => null);
    if (!answer || answer.error) unanswered.push(request);
    else if (answer.entry) showAnswer(answer, request);
    else offerToResend(request, "The table is back, but your last tap was not recorded.");
  }
}

// Check a player's roll against the draw and the salt of its request. Return whether it `failed`
// and a `notice` that says so, or null if there is nothing to check.
function checkRoll(answer, request) {
  const entry = JSON.parse(answer.public);
  const ledgerRolled = entry.draw || (entry.dice ?? []).some(([, , , origin]) => origin !== "typed");
  if (!document.body.matches(".player") || !ledgerRolled) return null;
  const problem = request.draw ? verifyRoll(answer, request.draw, request.salt) : "no draw could be named beforehand";
  if (problem) return { failed: true, notice: paragraph(`This device could not prove the roll: ${problem}.`, "refused") };
  return { failed: false, notice: paragraph("✓ Checked on this device", "proved") };
}

function showAnswer(answer, request) {
  const verdict = checkRoll(answer, request);
  const failed = Boolean(verdict?.failed);
  const nodes = parseHtml(answer.html);
  if (failed) nodes.firstElementChild.before(verdict.notice);
  else if (verdict) nodes.firstElementChild.after(verdict.notice);
  const hasButtons = nodes.querySelector("button") !== null;
  say([nodes], { bad: failed, stays: failed || hasButtons });
  // A failed check gets no entry number, so that later play does not clear it away.
  if (!failed) answerBox.firstChild.dataset.entry = answer.entry;
}

export function showRefusal(answer, form) {
  const nodes = answer.html ? parseHtml(answer.html) : paragraph(answer.error, "refused");
  const outcome = outcomeArea(form);
  if (!unanswered.length) answerBox.replaceChildren();
  if (outcome) changeWithoutStrayInput(() => outcome.replaceChildren(nodes));
  else show(paragraph("Nothing was written", "", "h2"), nodes);
}

// Show a report, such as the answer to a query, in the dialog.
export function showReport(html) {
  answerBox.replaceChildren();
  show(parseHtml(html));
  document.dispatchEvent(new Event("acted"));
}

// Make a request, send it and show what happened. Return false if it was refused or not made.
async function carryOut(makeRequest, form, handleRefusal) {
  // Without a stream, the draw that this tab knows may be a second old.
  if (!follower.isStreaming()) await catchUp();
  const request = await makeRequest();
  if (!request) return false;
  unanswered = unanswered.filter((earlier) => earlier.id !== request.id);
  const answer = await deliver(request, form);
  if (answer?.stale) await catchUp();
  else if (!follower.isStreaming()) follower.catchUp();
  if (answer?.error) {
    if (!handleRefusal?.(answer)) showRefusal(answer, form);
    return false;
  }
  if (form?.closest("dialog")) close();
  if (!answer) {
    unanswered.push(request);
    offerToResend(request, IN_DOUBT);
  } else if (answer.report !== undefined) {
    showReport(answer.report);
  } else {
    showAnswer(answer, request);
    document.dispatchEvent(new Event("acted"));
  }
  return true;
}

// Carry out a request once all the earlier ones have finished.
function enqueue(makeRequest, form, handleRefusal) {
  const result = queue.then(() => carryOut(makeRequest, form, handleRefusal));
  queue = result.catch(() => {});
  return result;
}

// Send an intent under a new id, and resolve to false if it was refused.
//
// `intent` may be a function, which is called when its turn in the queue comes, and may return
// nothing. `source` is the element that is marked as busy meanwhile. `handleRefusal` gets any
// refusal first, and returns true to stop it being shown.
export async function act(intent, source, handleRefusal) {
  async function makeRequest() {
    const fields = typeof intent === "function" ? await intent() : intent;
    if (!fields) return null;
    // The salt is made after the draw is known, so the GM can neither foresee nor steer the roll.
    return { id: randomHex(), ...fields, draw: nextDraw, salt: randomHex() };
  }

  source.ariaBusy = "true";
  try {
    return await enqueue(makeRequest, source.closest("dialog > div > *"), handleRefusal);
  } finally {
    source.ariaBusy = null;
  }
}

// Return a form's intent: for each field, the texts of its filled boxes and its ticked choices.
export function intentOf(form) {
  const values = {};
  for (const input of form.querySelectorAll("input[name]")) {
    const isUnticked = input.matches("[type=radio], [type=checkbox]") && !input.checked;
    if (isUnticked || !input.value.trim()) continue;
    values[input.name] ??= [];
    values[input.name].push(input.dataset.key ? `${input.dataset.key}=${input.value}` : input.value);
  }
  return { action: form.dataset.action, corrects: Number(form.dataset.corrects), values };
}

// Show what a ruling would do. Its button stays disabled until that is on the screen.
export async function preview(form) {
  const button = form.lastElementChild;
  const intent = intentOf(form);
  button.disabled = true;
  if (!form.checkValidity()) return;
  const answer = await post("act", { id: randomHex(), ...intent, mode: "preview" }, PREVIEW_TIMEOUT_MS)
    .catch((error) => ({ error: errorMessage(error) }));
  const formHasChanged = JSON.stringify(intent) !== JSON.stringify(intentOf(form));
  if (formHasChanged) return;
  const nodes = parseHtml(answer.html ?? "");
  if (!answer.html) nodes.append(paragraph(answer.error, "refused"));
  changeWithoutStrayInput(() => patchChildren(form.querySelector(".preview"), nodes));
  button.disabled = !form.querySelector("[data-possible]");
}
