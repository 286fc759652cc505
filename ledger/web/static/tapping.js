// Turns taps and forms into intents, and tells a second intent from a double tap.
import { IN_DOUBT, act, intentOf, post, preview, say, showOutput, showRefusal, tell } from "./acting.js";
import { open, paragraph, show } from "./dialog.js";
import { give, load } from "./finder.js";
import { Refused } from "./requests.js";

const DOUBLE_TAP_MS = 700;
const SAME_SPOT_PX = 24;
const TYPING_MS = 300;
const UPLOAD_MS = 300000;
const CONTROLS = "button, a[data-audit]";
let last = null;
let previewing = null;

// The same spot again, at once or while the first is still on its way, whatever is there by now.
function isRepeat(event, control, acts) {
  const now = { at: event.timeStamp, x: event.clientX, y: event.clientY, byKey: !event.detail, control };
  const before = last;
  const box = control.closest(".boxes")?.querySelector("i");
  const reach = box ? Math.min(SAME_SPOT_PX, 0.7 * box.offsetWidth) : SAME_SPOT_PX;
  const close = before && (now.byKey ? before.control === control : Math.hypot(now.x - before.x, now.y - before.y) < reach);
  const same = close || (before?.control === control && !box);
  const repeat = acts && same && (now.at - before.at < DOUBLE_TAP_MS || before.control.ariaBusy);
  if (!repeat) last = now;
  return repeat;
}

function tapped(control, source = control) {
  const { tap, asks, seen, typed } = control.dataset;
  if (source === control && control.closest(".toolbar .finder")) document.getElementById("line").value = "";
  if (asks !== undefined) return open(`form?${new URLSearchParams({ tap })}`);
  if (typed) return act({ line: typed }, control);
  const { action, values } = JSON.parse(tap);
  return act({ action, values, seen: Number(seen ?? 0) }, source);
}

function copy(button) {
  // The clipboard's newer interface needs HTTPS, which a table's network does not have.
  button.parentElement.querySelector("input").select();
  say([paragraph(document.execCommand("copy") ? "Copied." : "The link is selected. Copy it from there.")]);
  button.focus();
}

document.addEventListener("click", (event) => {
  const control = event.target.closest(CONTROLS);
  if (!control) return;
  const { tap, typed, asks } = control.dataset;
  const acts = typed || (tap && asks === undefined) || control.form?.matches("[data-action]");
  if (isRepeat(event, control, acts)) {
    control.animate({ opacity: [0.3, 1] }, 300);
    return event.preventDefault();
  }
  if (tap || typed) tapped(control);
  else if (control.dataset.open) open(control.dataset.open);
  else if (control.dataset.show) show(document.getElementById(control.dataset.show).content.cloneNode(true));
  else if ("copy" in control.dataset) copy(control);
  else if ("audit" in control.dataset && !(event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    open(control.href, ".audit");
  }
});

async function send(form, path, body, ms) {
  form.ariaBusy = "true";
  const answer = await post(path, body, ms).catch((error) => error instanceof Refused && { error: error.message });
  form.ariaBusy = null;
  if (!answer) tell(form, `${IN_DOUBT} It is safe to send it again.`, { bad: true });
  else if (answer.error) showRefusal(answer, form);
  else if (answer.go) location.assign(answer.go);
  else showOutput(answer.output);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-action], [data-line], [data-renew], [data-upload]")) return;
  event.preventDefault();
  const { action, renew, upload } = form.dataset;
  if ("line" in form.dataset) give(form, tapped);
  else if (form.ariaBusy) return;
  else if (action) act(intentOf(form), form);
  else if (renew) send(form, "renew", { seat: renew });
  else {
    const [file] = form.elements.file.files;
    say([paragraph(`Reading ${file.name}…`)], { stays: true });
    send(form, `${upload}?${new URLSearchParams({ name: file.name })}`, file, UPLOAD_MS);
  }
});

document.addEventListener("shown", ({ target }) => {
  const form = target.querySelector("[data-previews]");
  if (form) preview(form);
  if (target.querySelector(".finder")) load();
});

document.addEventListener("input", ({ target }) => {
  if (!target.form?.matches("[data-previews]")) return;
  const form = target.form;
  form.lastElementChild.disabled = true;
  clearTimeout(previewing);
  previewing = setTimeout(() => preview(form), TYPING_MS);
});
