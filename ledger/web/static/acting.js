// Sends what a form asks for, exactly once, and shows the answer.
import { fault, random } from "./proof.js";

const DOUBLE_TAP_MS = 400;
const SHOWN_MS = 9000;
const TRIES = 6;
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
// By form: when it was last sent, and any request whose answer never came.
const lastSent = new Map();
const unanswered = new Map();
let nextDraw = null;
let hiding = null;

export function announceDraw(draw) {
  nextDraw = draw;
}

function say(lines, bad = false) {
  const box = document.createElement("div");
  box.className = bad ? "bad" : "";
  for (const line of lines.filter(Boolean)) box.appendChild(document.createElement("p")).textContent = line;
  box.addEventListener("click", () => box.remove());
  document.getElementById("answer").replaceChildren(box);
  clearTimeout(hiding);
  if (!bad) hiding = setTimeout(() => box.remove(), SHOWN_MS);
}

// The same id goes with every try, so the ledger makes one entry however many arrive.
async function post(path, body) {
  for (let attempt = 1; attempt <= TRIES; attempt++) {
    try {
      const response = await fetch(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
      const text = await response.text();
      return response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : { error: text };
    } catch {
      await sleep(250 * attempt);
    }
  }
  return { error: "The table cannot be reached. Tap again when it is back: it will count once.", lost: true };
}

function requestFor(form) {
  const data = new FormData(form);
  if ("renew" in form.dataset) return ["renew", { seat: form.dataset.renew }];
  if ("command" in form.dataset) {
    const typed = data.get("line") ?? "";
    const line = `${form.dataset.command} ${"quoted" in form.dataset ? JSON.stringify(typed) : typed}`;
    return ["command", { id: random(), line }];
  }
  const values = Object.fromEntries([...data.keys()].map((name) => [name, data.getAll(name)]));
  // The draw is named first and the salt made after, so the GM can neither foresee nor steer it.
  return ["act", { id: random(), action: form.dataset.action, values, draw: nextDraw, salt: random() }];
}

function showAct(answer, { draw, salt, values }) {
  const lines = [`#${answer.entry} ${answer.text}`, answer.changes.join(" · ")];
  const { draw: used, dice } = JSON.parse(answer.public);
  const typed = values.dice?.some(Boolean);
  if (typed || (!used && !dice) || document.getElementById("output")) return say(lines);
  const wrong = draw ? fault(answer, draw, salt) : "no draw could be named beforehand";
  if (wrong) return say([...lines, `This device could not prove the roll: ${wrong}.`], true);
  const faces = dice.filter(([role]) => role !== "card").map(([, , face]) => face);
  say([...lines, `✓ Checked on this device: ${faces.length ? faces.join(", ") : "these cards"} came from the draw it named and its own salt.`]);
}

function showRefusal(form, error) {
  if (!form.closest("dialog")) return say([error], true);
  const audit = form.closest(".audit");
  const line = audit.querySelector(".refused") ?? audit.insertBefore(document.createElement("p"), audit.lastElementChild);
  Object.assign(line, { className: "refused", role: "alert", textContent: error });
}

export async function submit(form) {
  const key = JSON.stringify(form.dataset);
  const repeated = performance.now() - (lastSent.get(key) ?? -Infinity) < DOUBLE_TAP_MS;
  if (form.ariaBusy || (repeated && form.dataset.command !== "")) return;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  lastSent.set(key, performance.now());
  const filled = key + JSON.stringify([...new FormData(form)]);
  const [path, body] = unanswered.get(filled) ?? requestFor(form);
  form.ariaBusy = "true";
  const answer = await post(path, body);
  form.ariaBusy = null;
  unanswered.delete(filled);
  if (answer.lost) unanswered.set(filled, [path, body]);
  const output = document.getElementById("output");
  output?.replaceChildren();
  if (answer.error) return showRefusal(form, answer.error);
  document.querySelector("#answer .bad")?.remove();
  form.closest("dialog")?.close();
  form.reset();
  document.querySelector(`[data-action="${form.dataset.action}"]`)?.reset();
  if (answer.go) location.assign(answer.go);
  else if (path === "act") showAct(answer, body);
  else if (output) output.textContent = answer.output;
  else say([answer.output]);
}
