// Runs the controls inside a form: its steppers, its pad for real dice, and its preview.
import { intentOf, post } from "./acting.js";
import { paragraph } from "./dialog.js";
import { parseHtml } from "./dom_updates.js";

// A die with more sides than this is quicker to type.
const MOST_KEYS = 20;
const FATE_FACES = { "−": "-1", 0: "0", "+": "+1" };

// form -> the dice that its roll takes, as of its latest preview
const diceByForm = new WeakMap();

function changed(input) {
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

function step(button) {
  const input = button.parentElement.querySelector("input");
  const value = (parseInt(input.value, 10) || 0) + Number(button.dataset.by);
  const least = Number(input.getAttribute("min") ?? -Infinity);
  const most = Number(input.getAttribute("max") ?? Infinity);
  input.value = Math.min(most, Math.max(least, value));
  changed(input);
}

function facesIn(form) {
  return form.elements.dice.value.split(/[\s,]+/).filter(Boolean);
}

function padButton(text, action) {
  const button = Object.assign(paragraph(text, "quiet", "button"), { type: "button" });
  button.addEventListener("click", action);
  return button;
}

// Return "Hope d12, Fear d12" or "3d8".
function describe(dice) {
  const counts = new Map();
  for (const { role, sides } of dice) counts.set(`${sides} ${role}`, (counts.get(`${sides} ${role}`) ?? 0) + 1);
  return [...counts].map(([key, count]) => key.replace(/^(\d+) (.*)/, `${count > 1 ? count : ""}d$1 $2`).trim()).join(", ");
}

// Draw a slot for each die, and a key for each face of the first die that has none yet.
function drawPad(form) {
  const dice = diceByForm.get(form) ?? [];
  const faces = facesIn(form);
  const pad = form.querySelector(".pad");
  const hadFocus = pad.contains(document.activeElement);

  function enter(newFaces) {
    form.elements.dice.value = newFaces.join(", ");
    changed(form.elements.dice);
  }

  const slots = paragraph("", "slots", "div");
  dice.forEach(({ role, sides }, index) => {
    // A tap on a slot takes back its face and those after it.
    const slot = padButton("", () => enter(faces.slice(0, index)));
    slot.append(paragraph(faces[index] ?? "?", "", "b"), paragraph(`${role} d${sides}`, "", "small"));
    if (index === faces.length) slot.setAttribute("aria-current", "step");
    slots.append(slot);
  });
  const keys = paragraph("", "keys", "div");
  const next = dice[faces.length];
  if (next && next.sides <= MOST_KEYS) {
    const numbers = Array.from({ length: next.sides }, (_, index) => String(index + 1));
    for (const label of next.fate ? ["−", "0", "+"] : numbers) {
      keys.append(padButton(label, () => enter([...faces, next.fate ? FATE_FACES[label] : label])));
    }
  }
  pad.replaceChildren(...(dice.length ? [slots, keys] : []));
  form.querySelector("[data-dice-needed]").textContent = describe(dice);
  if (hadFocus) (keys.firstChild ?? form.lastElementChild).focus({ preventScroll: true });
}

// A browser has no way to require one of several checkboxes, so the first is marked as invalid.
function requireChoices(form) {
  for (const choices of form.querySelectorAll("[data-required]")) {
    choices.querySelector("input").setCustomValidity(choices.querySelector(":checked") ? "" : "Pick at least one.");
  }
}

function isUntouched(form) {
  const isAsItOpened = (input) => input.value === input.defaultValue && input.checked === input.defaultChecked;
  return [...form.querySelectorAll("input")].every(isAsItOpened);
}

// Show what a form would do. Its button does not wait for this, so a failure is left unsaid.
export async function rehearse(form) {
  if (form.matches(":invalid")) {
    form.querySelector(".rehearsal").replaceChildren();
    return;
  }
  const { action, values } = intentOf(form);
  const answer = await post("preview", { action, values }).catch(() => ({}));
  const formHasChanged = JSON.stringify(values) !== JSON.stringify(intentOf(form).values);
  if (formHasChanged || !answer.dice) return;
  const preview = parseHtml(answer.html);
  // Nobody is told off for a form that they have yet to start on, or twice for the same thing.
  const isTooSoon = "hasQuestions" in form.dataset && isUntouched(form);
  if (isTooSoon || form.querySelector(".outcome .refused")) preview.querySelector(".refused")?.remove();
  form.querySelector(".rehearsal").replaceChildren(preview);
  if (!form.elements.dice) return;
  // A face that is refused must not take away the pad that would mend it.
  const keepsItsPad = !answer.dice.length && facesIn(form).length;
  const isSame = JSON.stringify(answer.dice) === JSON.stringify(diceByForm.get(form));
  if (!(keepsItsPad || isSame)) {
    diceByForm.set(form, answer.dice);
    drawPad(form);
  }
  form.querySelector(".real-dice").hidden = answer.rolls_nothing && !keepsItsPad;
}

document.addEventListener("click", ({ target }) => {
  if (target.matches(".stepper > button")) step(target);
});

document.addEventListener("shown", ({ target }) => target.querySelectorAll("form").forEach(requireChoices));

document.addEventListener("input", ({ target }) => {
  if (target.form) requireChoices(target.form);
  if (target.form?.matches("[data-rehearses]")) target.form.querySelector(".outcome").replaceChildren();
  if (target.name === "dice" && target.form.querySelector(".pad")) drawPad(target.form);
});

// Bring what a tap unfolds into sight.
document.addEventListener("click", ({ target }) => {
  const details = target.closest(".form summary")?.parentElement;
  if (details) requestAnimationFrame(() => details.scrollIntoView({ block: "nearest" }));
});
