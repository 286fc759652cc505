// Sends each intent exactly once, in the order that they were given, and shows the answer.
import { close, paragraph, show } from "./dialog.js";
import { morph, numb, parsed, steadily } from "./drawing.js";
import { fault, random } from "./proof.js";
import { Refused, request as send, wordsFor } from "./requests.js";

const SHOWN_MS = 12000;
const SLOW_MS = 2000;
const ANSWER_MS = 6000;
const CATCH_UP_MS = 1500;
const TRIES = 4;
export const IN_DOUBT = "The table cannot be reached, so that may not have counted.";
const box = document.getElementById("answer");
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
let queue = Promise.resolve();
let nextDraw = null;
let table = null; // what follows the table for this tab
let hiding = null;
let lost = []; // requests that may or may not have arrived

export function announceDraw(draw) {
  nextDraw = draw;
}

export function keepUpWith(follower) {
  table = follower;
}

function catchUp() {
  return Promise.race([table.catchUp(), sleep(CATCH_UP_MS)]);
}

export function say(nodes, { bad = false, stays = bad } = {}) {
  const body = document.createElement("div");
  body.className = bad ? "bad" : "";
  body.tabIndex = 0;
  body.append(...nodes);
  steadily(() => box.replaceChildren(body));
  numb(body);
  clearTimeout(hiding);
  if (!stays) hiding = setTimeout(() => body.remove(), SHOWN_MS);
}

// Newer play takes the place of an answer, but never of a doubt.
export function outdate(entry) {
  if (!lost.length && Number(box.firstChild?.dataset.entry) < entry) box.replaceChildren();
}

export async function post(path, body, ms = ANSWER_MS) {
  const isFile = body instanceof Blob;
  const response = await send(path, ms, {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
  });
  const text = await response.text();
  return response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : { error: text };
}

export function tell(form, text, options) {
  const outcome = form?.closest("dialog[open]") && form.querySelector(".outcome");
  if (outcome) outcome.replaceChildren(paragraph(text, "notice"));
  else say([paragraph(text)], options);
}

// The same id goes with every try, so the ledger makes one entry however many arrive.
async function deliver(request, form) {
  const slow = setTimeout(() => tell(form, "No answer yet. Still trying, and it will count only once.", { stays: true }), SLOW_MS);
  try {
    for (let attempt = 1; attempt <= TRIES; attempt++) {
      // A proxy that refuses a later try says nothing of whether an earlier one arrived.
      const answer = await post("act", request).catch((error) => attempt === 1 && error instanceof Refused && { error: error.message });
      if (answer) return answer;
      await sleep(250 * attempt);
    }
    return null;
  } finally {
    clearTimeout(slow);
  }
}

function offerAgain(request, text) {
  const again = paragraph("Send it again", "quiet", "button");
  again.addEventListener("click", () => enqueue(() => request), { once: true });
  say([paragraph(text), again], { bad: true });
}

// Once the table is back, find out what became of each request whose answer never came.
export async function settle() {
  for (const request of lost.splice(0)) {
    const answer = await post("act", { ...request, mode: "recall" }).catch(() => null);
    if (!answer || answer.error) lost.push(request);
    else if (answer.entry) showAnswer(answer, request);
    else offerAgain(request, "The table is back, but your last tap was not recorded.");
  }
}

function proof(answer, { draw, salt }) {
  const { draw: used, dice = [] } = JSON.parse(answer.public);
  if (!document.body.matches(".player") || (!used && dice.every((die) => die[3] === "typed"))) return null;
  const wrong = draw ? fault(answer, draw, salt) : "no draw could be named beforehand";
  return wrong ? paragraph(`This device could not prove the roll: ${wrong}.`, "refused") : paragraph("✓ Checked on this device", "proved");
}

function showAnswer(answer, request) {
  const checked = proof(answer, request);
  const [nodes, bad] = [parsed(answer.html), checked?.className === "refused"];
  if (checked) nodes.firstElementChild[bad ? "before" : "after"](checked);
  say([nodes], { bad, stays: bad || !!nodes.querySelector("button") });
  if (!bad) box.firstChild.dataset.entry = answer.entry;
}

export function showRefusal(answer, form) {
  const nodes = answer.html ? parsed(answer.html) : paragraph(answer.error, "refused");
  const outcome = form?.closest("dialog[open]") && form.querySelector(".outcome");
  if (!lost.length) box.replaceChildren();
  if (outcome) steadily(() => outcome.replaceChildren(nodes));
  else show(paragraph("Nothing was written", "", "h2"), nodes);
}

export function showOutput(text) {
  box.replaceChildren();
  show(Object.assign(paragraph(text, "", "pre"), { tabIndex: 0 }));
  document.dispatchEvent(new Event("acted"));
}

function enqueue(make, form, isHandled = () => false) {
  const work = queue.then(async () => {
    // Without a stream, the draw that this tab knows may be a second old.
    if (!table.isStreaming()) await catchUp();
    const request = await make();
    if (!request) return false;
    lost = lost.filter((each) => each.id !== request.id);
    const answer = await deliver(request, form);
    if (answer?.stale) await catchUp();
    else if (!table.isStreaming()) table.catchUp();
    if (answer?.error) {
      if (!isHandled(answer)) showRefusal(answer, form);
      return false;
    }
    if (form?.closest("dialog")) close();
    if (!answer) {
      lost.push(request);
      offerAgain(request, IN_DOUBT);
    } else if (answer.output !== undefined) showOutput(answer.output);
    else {
      showAnswer(answer, request);
      document.dispatchEvent(new Event("acted"));
    }
    return true;
  });
  queue = work.catch(() => {});
  return work;
}

// Resolves to false if it was refused. Each call is a new intent, with an id of its own.
// A function is asked for the intent when its turn comes, and may then give none.
// `isHandled` is offered a refusal before it is shown.
export async function act(intent, source, isHandled) {
  async function make() {
    const wanted = typeof intent === "function" ? await intent() : intent;
    // The draw is named first and the salt made after, so the GM can neither foresee nor steer it.
    return wanted && { id: random(), ...wanted, draw: nextDraw, salt: random() };
  }

  source.ariaBusy = "true";
  try {
    return await enqueue(make, source.closest("dialog > div > *"), isHandled);
  } finally {
    source.ariaBusy = null;
  }
}

export function intentOf(form) {
  const values = {};
  for (const input of form.querySelectorAll("input[name]")) {
    if (!input.value.trim() || (input.matches("[type=radio], [type=checkbox]") && !input.checked)) continue;
    (values[input.name] ??= []).push(input.dataset.key ? `${input.dataset.key}=${input.value}` : input.value);
  }
  return { action: form.dataset.action, corrects: Number(form.dataset.corrects), values };
}

// A ruling can be given only once what it would do is in sight.
export async function preview(form) {
  const [button, intent] = [form.lastElementChild, JSON.stringify(intentOf(form))];
  button.disabled = true;
  if (!form.checkValidity()) return;
  const answer = await post("act", { id: random(), ...JSON.parse(intent), mode: "preview" }, 5 * ANSWER_MS)
    .catch((error) => ({ error: wordsFor(error) }));
  if (intent !== JSON.stringify(intentOf(form))) return;
  const fresh = parsed(answer.html ?? "");
  if (!answer.html) fresh.append(paragraph(answer.error, "refused"));
  steadily(() => morph(form.querySelector(".preview"), fresh));
  button.disabled = !form.querySelector("[data-possible]");
}
