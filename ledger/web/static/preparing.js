// The page for preparing: follows its links and its search in place, and runs its steppers.
import { act, say } from "./acting.js";
import { fetchHtml, paragraph } from "./dialog.js";
import { changeWithoutStrayInput, patchChildren } from "./dom_updates.js";
import { errorMessage } from "./requests.js";

const TYPING_PAUSE_MS = 200;
const STEPPING_PAUSE_MS = 450;

const desk = document.querySelector(".desk");
const unsentCounts = new Map(); // stepper -> its count, and the timer that will send it
let latestRedraw = 0;
let typingTimer = null;
let lastTapped = null;

// Draw the page for its address, and keep the focus and the scroll positions. Every change comes
// through here, and not `data-refreshes`, so that a late answer for an old address is dropped.
async function redraw() {
  const thisRedraw = ++latestRedraw;
  const content = await fetchHtml(location.href, ".desk");
  if (thisRedraw === latestRedraw) changeWithoutStrayInput(() => patchChildren(desk, content));
}

// The connection's notice already says when the table cannot be reached.
function refresh() {
  return redraw().catch(() => {});
}

function visit(url, { isNewStep = true } = {}) {
  history[isNewStep ? "pushState" : "replaceState"](null, "", url);
  return redraw().catch((error) => say([paragraph(errorMessage(error))], { bad: true }));
}

async function follow(link) {
  await visit(link.href);
  const statBlock = document.getElementById("stat-block");
  statBlock?.scrollTo(0, 0);
  if ("opensListing" in link.dataset) statBlock?.scrollIntoView({ block: "nearest" });
  else if (link.closest("#chips")) document.getElementById("listings").scrollTo(0, 0);
  // A box that has been typed in no longer follows its `value` attribute.
  for (const form of desk.querySelectorAll("[data-browses]")) form.reset();
}

function browse(form) {
  clearTimeout(typingTimer);
  const filled = [...new FormData(form)].filter(([, value]) => value);
  visit(`library?${new URLSearchParams(filled)}`, { isNewStep: false });
}

// Several quick taps on a stepper make one entry, which one Undo takes back.
function step(stepper, change) {
  const output = stepper.querySelector("output");
  const unsent = unsentCounts.get(stepper);
  const before = unsent?.count ?? Number(output.textContent);
  const count = before + change;
  if (count < 1) return;
  clearTimeout(unsent?.timer);
  output.textContent = count;
  const { action, values } = JSON.parse(stepper.dataset.recount);
  const timer = setTimeout(async () => {
    await act({ action, values: { ...values, count: [String(count)] } }, stepper);
    if (unsentCounts.get(stepper)?.timer !== timer) return;
    // This brings the other buttons up to date, and puts the true count back after a refusal.
    await refresh();
    if (unsentCounts.get(stepper)?.timer === timer) unsentCounts.delete(stepper);
  }, STEPPING_PAUSE_MS);
  unsentCounts.set(stepper, { count, timer });
}

// Until a count has been stored, the other buttons would act on the old one.
document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-tap]");
  if (!button || !unsentCounts.size) return;
  event.stopPropagation();
  button.animate({ opacity: [0.3, 1] }, 300);
}, { capture: true });

document.addEventListener("click", (event) => {
  const control = event.target.closest("a, button");
  if (!control) return;
  if (control.dataset.tap) lastTapped = control;
  const wantsNewTab = event.ctrlKey || event.metaKey || event.shiftKey;
  if (control.dataset.by) {
    step(control.closest("[data-recount]"), Number(control.dataset.by));
  } else if (control.matches(".desk a") && !wantsNewTab) {
    event.preventDefault();
    follow(control);
  }
});

document.addEventListener("input", ({ target }) => {
  const { form } = target;
  if (target.dataset.uploadsTo) {
    form.dataset.upload = target.checked ? target.dataset.uploadsTo : "library";
  } else if (form?.matches("[data-browses]")) {
    clearTimeout(typingTimer);
    typingTimer = setTimeout(() => browse(form), TYPING_PAUSE_MS);
  }
});

// Enter in the search box or in a plan's name only ever changes what is shown.
document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-browses]")) return;
  event.preventDefault();
  browse(event.target);
});

// What has gone public is played at the table. A button is busy until its own answer is handled.
document.addEventListener("acted", () => {
  if (!lastTapped?.dataset.then || !lastTapped.ariaBusy) return;
  const isAnotherWaiting = [...document.querySelectorAll("[aria-busy=true]")].some((busy) => busy !== lastTapped);
  if (!isAnotherWaiting) location.assign(lastTapped.dataset.then);
});

document.addEventListener("acted", refresh);

// live.js keeps the newest entry's number on the body.
new MutationObserver(() => {
  if (document.body.dataset.entry !== desk.querySelector("[data-seen]").dataset.seen) refresh();
}).observe(document.body, { attributeFilter: ["data-entry"] });

addEventListener("popstate", () => location.reload());
