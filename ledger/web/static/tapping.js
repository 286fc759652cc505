// Handles taps on buttons and submitted forms, and ignores the second tap of a double tap.
import { IN_DOUBT, act, intentOf, intentOfButton, post, preview, say, showNotice, showRefusal, showReport } from "./acting.js";
import { open, openFormOf, paragraph, show } from "./dialog.js";
import { rehearse } from "./inputs.js";
import { refreshResults, submitLine } from "./search_box.js";
import { Refused } from "./requests.js";

const DOUBLE_TAP_MS = 700;
const SAME_SPOT_PX = 24;
const TYPING_PAUSE_MS = 300;
const UPLOAD_TIMEOUT_MS = 300000;
const CONTROLS = "button, a[data-audit]";

let lastTap = null;
let previewTimer = null;

// Return whether two taps were aimed at the same thing. The position counts as well as the control,
// because the first tap may have put another control under the finger.
function isSameSpot(first, second) {
  // A row of boxes is one control, but tapping another box in it is deliberate.
  const box = second.control.closest(".boxes")?.querySelector("i");
  if (first.control === second.control && (second.byKeyboard || !box)) return true;
  if (second.byKeyboard) return false;
  const radius = box ? Math.min(SAME_SPOT_PX, 0.7 * box.offsetWidth) : SAME_SPOT_PX;
  return Math.hypot(second.x - first.x, second.y - first.y) < radius;
}

// Return whether a tap repeats the last one, either at once or while that is still being sent.
function isDoubleTap(tap) {
  if (!lastTap || !isSameSpot(lastTap, tap)) return false;
  return tap.time - lastTap.time < DOUBLE_TAP_MS || Boolean(lastTap.control.ariaBusy);
}

// Return whether a control gives a command, and does not just open something.
function givesACommand(control) {
  const { tap, typed, asks } = control.dataset;
  return Boolean(typed || (tap && asks === undefined) || control.form?.matches("[data-action]"));
}

// Return the intent of a tap on a box: to move its track up to that box, or back down to it. A tap on
// the last filled box clears that one. The distance is measured when the tap's turn comes, since
// earlier taps may move the track first.
function movingTo(box, action, values) {
  const track = box.closest(".boxes");
  const countFilled = () => track.querySelectorAll(".on").length;
  const place = [...track.querySelectorAll("i")].indexOf(box) + 1;
  const isLowering = box.matches(".on");
  const goal = isLowering ? Math.min(place, countFilled() - 1) : place;
  return () => {
    const distance = isLowering ? countFilled() - goal : goal - countFilled();
    return distance > 0 && { action, values: { ...values, amount: [String(distance)] } };
  };
}

// Give a button's command, or open its form. `box` is the box of a track that the tap landed on.
function press(button, box) {
  const { tap, asks } = button.dataset;
  if (button.closest(".toolbar .search-box")) document.getElementById("line").value = "";
  if (asks !== undefined) return openFormOf(button);
  const { action, values, counts } = tap ? JSON.parse(tap) : {};
  return act(counts && box ? movingTo(box, action, values) : intentOfButton(button), button);
}

function copyLink(button) {
  // The newer clipboard API needs HTTPS, which a table's own network does not have.
  button.parentElement.querySelector("input, textarea").select();
  const copied = document.execCommand("copy");
  say([paragraph(copied ? "Copied." : "It is selected. Copy it from there.")]);
  button.focus();
}

document.addEventListener("click", (event) => {
  const control = event.target.closest(CONTROLS);
  if (!control) return;
  const tap = { control, time: event.timeStamp, x: event.clientX, y: event.clientY, byKeyboard: !event.detail };
  // The tabs lie under a form's button, so a double tap on that must not turn the page.
  const isUnderAForm = control.dataset.toTab && lastTap?.control.form;
  if ((givesACommand(control) || isUnderAForm) && isDoubleTap(tap)) {
    control.animate({ opacity: [0.3, 1] }, 300);
    event.preventDefault();
    return;
  }
  lastTap = tap;
  const data = control.dataset;
  if (data.tap || data.typed) press(control, event.target.closest("i"));
  else if (data.open) open(data.open);
  else if (data.show) show(document.getElementById(data.show).content.cloneNode(true));
  else if ("copy" in data) copyLink(control);
  else if ("audit" in data && !(event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    open(control.href, ".audit");
  }
});

// Send a form that gives no command: one that renews a link or uploads a file.
async function sendForm(form, path, body, timeoutMs) {
  let answer = null;
  form.ariaBusy = "true";
  try {
    answer = await post(path, body, timeoutMs);
  } catch (error) {
    if (error instanceof Refused) answer = { error: error.message };
  }
  form.ariaBusy = null;
  if (!answer) showNotice(form, `${IN_DOUBT} It is safe to send it again.`, { bad: true });
  else if (answer.error) showRefusal(answer, form);
  else if (answer.go) location.assign(answer.go);
  else showReport(answer.report);
}

function uploadFile(form) {
  const [file] = form.elements.file.files;
  const query = new URLSearchParams({ name: file.name });
  say([paragraph(`Reading ${file.name}…`)], { stays: true });
  sendForm(form, `${form.dataset.upload}?${query}`, file, UPLOAD_TIMEOUT_MS);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-action], [data-line], [data-renew], [data-upload]")) return;
  event.preventDefault();
  if ("line" in form.dataset) {
    // Typed lines are queued, so one may be sent while the last is still on its way.
    submitLine(form);
    return;
  }
  if (form.ariaBusy) return;
  if (form.dataset.action) act(intentOf(form), form);
  else if (form.dataset.renew) sendForm(form, "renew", { seat: form.dataset.renew });
  else uploadFile(form);
});

// The dialog has new content.
document.addEventListener("shown", ({ target }) => {
  const form = target.querySelector("[data-previews]");
  if (form) preview(form);
  for (const other of target.querySelectorAll("[data-rehearses]")) rehearse(other);
  if (target.querySelector(".search-box")) refreshResults();
});

// When a form changes, its preview is out of date until the user pauses.
document.addEventListener("input", ({ target }) => {
  const form = target.form;
  if (!form?.matches("[data-previews], [data-rehearses]")) return;
  const isRuling = form.matches("[data-previews]");
  if (isRuling) form.lastElementChild.disabled = true;
  const isPicked = target.matches("[type=radio], [type=checkbox]") && !isRuling;
  clearTimeout(previewTimer);
  previewTimer = setTimeout(() => (isRuling ? preview : rehearse)(form), isPicked ? 0 : TYPING_PAUSE_MS);
});
