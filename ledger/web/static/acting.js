// Sends the user's commands to the server in order, each exactly once, and shows the answers.
//
// An "intent" is what the user asked for: a typed line, or an action with its values. A "request"
// is an intent with a retry id, the draw that it expects, and a salt for its dice.
import { close, paragraph, show } from "./dialog.js";
import { changeWithoutStrayInput, ignoreTapsBriefly, parseHtml, patchChildren } from "./dom_updates.js";
import { drawAfter, randomHex, verifyRoll } from "./proof.js";
import { Refused, errorMessage, request as send } from "./requests.js";

const ANSWER_SHOWN_MS = 12000;
const SLOW_NOTICE_MS = 2000;
const TIMEOUT_MS = 6000;
const PREVIEW_TIMEOUT_MS = 30000;
const CATCH_UP_MS = 1500;
const RETRY_DELAY_MS = 250;
const MOST_ATTEMPTS = 4;
const MOST_NEW_TRIES = 3;
const DRAW_TAKEN = "The dice moved on just as you tapped, so nothing was rolled for you. Tap again.";
export const IN_DOUBT = "The table cannot be reached, so that may not have counted.";

const answerBox = document.getElementById("answer");
const isPlayer = document.body.matches(".player");
let queue = Promise.resolve();
let nextDraw = null;
let follower = null; // This keeps the tab up to date with the table.
let hideTimer = null;
let newestOwnEntry = 0;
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
  const dismiss = Object.assign(paragraph("×", "dismiss", "button"), { type: "button", ariaLabel: "Put this away" });
  dismiss.addEventListener("click", () => message.remove());
  message.append(...nodes, dismiss);
  changeWithoutStrayInput(() => answerBox.replaceChildren(message));
  ignoreTapsBriefly(message);
  clearTimeout(hideTimer);
  if (!stays) hideTimer = setTimeout(() => message.remove(), ANSWER_SHOWN_MS);
}

// Clear the answer box if it is about an older entry. A warning about a lost request stays, and so
// does a player's own roll, unless it is among the entries that have since been `changed`.
export function clearOutdatedAnswer(newestEntry, changed = []) {
  const shownEntry = Number(answerBox.firstChild?.dataset.entry);
  const isKept = isPlayer && answerBox.querySelector(".score");
  const isOutdated = isKept ? changed.includes(shownEntry) : shownEntry < newestEntry;
  if (!unanswered.length && isOutdated) answerBox.replaceChildren();
  else if (shownEntry < newestEntry) answerBox.firstChild.classList.add("folded");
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
  button.addEventListener("click", () => enqueue(() => carryOut(() => request)), { once: true });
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
  if (!isPlayer || !ledgerRolled) return null;
  const problem = request.draw ? verifyRoll(answer, request.draw, request.salt) : "no draw could be named beforehand";
  if (problem) return { failed: true, notice: paragraph(`This device could not prove the roll: ${problem}.`, "refused") };
  return { failed: false, notice: paragraph("✓ Checked on this device", "proved") };
}

// `rivals` are the other players' rolls that made this device send the roll again.
function showAnswer(answer, request, rivals = []) {
  const verdict = checkRoll(answer, request);
  const failed = Boolean(verdict?.failed);
  const nodes = parseHtml(answer.html);
  if (failed) nodes.firstElementChild.before(verdict.notice);
  else if (verdict) nodes.firstElementChild.after(verdict.notice);
  if (rivals.length) {
    const who = rivals.map((entry) => `${entry.by} (#${entry.n})`).join(" and ");
    nodes.firstElementChild.after(paragraph(`${who} rolled at the same moment, so your roll was sent again.`, "advice"));
  }
  const hasButtons = nodes.querySelector("button, .button") !== null;
  say([nodes], { bad: failed, stays: failed || hasButtons || (isPlayer && document.body.matches(".live")) });
  // A failed check gets no entry number, so that later play does not clear it away.
  if (!failed) answerBox.firstChild.dataset.entry = answer.entry;
}

export function showRefusal(answer, form) {
  const nodes = answer.html ? parseHtml(answer.html) : paragraph(answer.error, "refused");
  const outcome = outcomeArea(form);
  if (!unanswered.length) answerBox.replaceChildren();
  form?.querySelector(".rehearsal")?.replaceChildren();
  if (outcome) changeWithoutStrayInput(() => outcome.replaceChildren(nodes));
  else show(paragraph("Nothing was written", "", "h2"), nodes);
}

// Show a report, such as the answer to a query, in the dialog.
export function showReport(html) {
  answerBox.replaceChildren();
  show(parseHtml(html));
  document.dispatchEvent(new Event("acted"));
}

// Deliver a request. If other players' rolls took its draw, check that they did, and send it again
// with the next draw and a new salt. Return the last request, its answer, and those rolls.
async function deliverPastRivals(firstRequest, form) {
  let request = firstRequest;
  const rivals = [];
  for (let newTries = 0; ; newTries++) {
    const answer = await deliver(request, form);
    if (!answer?.rivals) return { request, answer, rivals };
    const entries = answer.rivals.map((text) => JSON.parse(text));
    const draw = entries.length && drawAfter(entries, request.draw, Number(document.body.dataset.seat));
    if (!draw || newTries === MOST_NEW_TRIES) return { request, answer: { error: DRAW_TAKEN, stale: true }, rivals };
    rivals.push(...entries);
    request = { ...request, draw, salt: randomHex() };
  }
}

// Make a request, send it and show what happened. Return false if it was refused or not made.
async function carryOut(makeRequest, form, handleRefusal) {
  // Without a stream, or just after the user's last command, this tab may be behind the table.
  if (!follower.isStreaming() || Number(document.body.dataset.entry) < newestOwnEntry) await catchUp();
  const firstRequest = await makeRequest();
  if (!firstRequest) return false;
  unanswered = unanswered.filter((earlier) => earlier.id !== firstRequest.id);
  const { request, answer, rivals } = await deliverPastRivals(firstRequest, form);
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
    newestOwnEntry = answer.entry;
    showAnswer(answer, request, rivals);
    document.dispatchEvent(new Event("acted"));
  }
  return true;
}

// Take a turn once all the earlier ones have finished.
function enqueue(takeTurn) {
  const result = queue.then(takeTurn);
  queue = result.catch(() => {});
  return result;
}

async function requestFor(intent) {
  const fields = typeof intent === "function" ? await intent() : intent;
  if (!fields) return null;
  // The salt is made after the draw is known, so the GM can neither foresee nor steer the roll.
  return { id: randomHex(), ...fields, draw: nextDraw, salt: randomHex() };
}

// Return the intent of a button that gives its command at once.
export function intentOfButton(button) {
  const { tap, seen, typed } = button.dataset;
  if (typed) return { line: typed };
  const { action, values } = JSON.parse(tap);
  return { action, values, seen: Number(seen ?? 0) };
}

// Send an intent under a new id, and resolve to false if it was refused.
//
// `intent` may be a function, which is called when its turn in the queue comes, and may return
// nothing. `source` is the element that is marked as busy meanwhile. `handleRefusal` gets any
// refusal first, and returns true to stop it being shown. If nothing was written, `otherwise` may
// return a second intent. That is sent in the same turn, so no later command can overtake it.
export async function act(intent, source, { handleRefusal, otherwise } = {}) {
  const form = source.closest("dialog > div > *");
  const takeTurn = async () =>
    (await carryOut(() => requestFor(intent), form, handleRefusal)) ||
    (Boolean(otherwise) && carryOut(() => requestFor(otherwise), form));

  source.ariaBusy = "true";
  try {
    return await enqueue(takeTurn);
  } finally {
    source.ariaBusy = null;
  }
}

// Return the box in which the user names a KEY=VALUE pair, if `input` is such a pair's value.
function nameBoxOf(input) {
  return input.closest(".named-pair")?.querySelector("[data-names-pair]");
}

// Return the KEY of an input that is sent as KEY=VALUE, quoted if it needs to be.
function keyOf(input) {
  const name = nameBoxOf(input)?.value.trim();
  if (name === undefined) return input.dataset.key;
  return /[,="]/.test(name) ? `"${name.replace(/"/g, '""')}"` : name;
}

// Return a form's intent: for each field, the texts of its filled boxes and its ticked choices.
export function intentOf(form) {
  const values = {};
  for (const input of form.querySelectorAll("input[name]")) {
    const isUnticked = input.matches("[type=radio], [type=checkbox]") && !input.checked;
    const isUnchanged = "current" in input.dataset && input.value === input.defaultValue;
    const key = keyOf(input);
    if (isUnticked || isUnchanged || !(input.value.trim() || nameBoxOf(input)?.value.trim())) continue;
    values[input.name] ??= [];
    values[input.name].push(key === undefined ? input.value : `${key}=${input.value}`);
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
