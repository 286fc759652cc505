// Runs the TV: fits the table to the screen, and makes a moment of each roll.
import { close as closeDialog } from "./dialog.js";

const DIALOG_MS = 45000;
const MOMENT_MS = 5000;
const MIN_SCALE = 0.4;
const MAX_SCALE = 1.6;
const SCALE_ATTEMPTS = 6;
const BOTTOM_MARGIN_PX = 4;
// The table leaves this share of the screen free, so that a new condition seldom resizes it.
const SPARE_HEIGHT = 0.04;

const root = document.documentElement;
let fittedFor = "";
let momentTimer = null;
let dialogTimer = null;

function stageBottom() {
  return document.getElementById("stage").getBoundingClientRect().bottom + scrollY;
}

// Nobody scrolls a TV, so find by bisection the largest text size at which the whole table fits.
// The size then stays for as long as the same cards still fit.
export function fitToTv() {
  const stage = document.getElementById("stage");
  if (!stage) return;
  const partySize = stage.querySelectorAll("article").length;
  const layout = [innerWidth, innerHeight, stage.querySelectorAll(".card").length].join();
  if (layout === fittedFor && stageBottom() <= innerHeight - BOTTOM_MARGIN_PX) return;
  fittedFor = layout;
  root.style.setProperty("--tv-columns", partySize === 4 ? 2 : Math.max(1, Math.min(partySize, 3)));
  let fits = MIN_SCALE;
  let tooLarge = MAX_SCALE;
  for (let attempt = 0; attempt < SCALE_ATTEMPTS; attempt++) {
    const scale = (fits + tooLarge) / 2;
    root.style.setProperty("--tv-scale", scale);
    if (stageBottom() <= innerHeight * (1 - SPARE_HEIGHT) && !isSqueezed(stage)) fits = scale;
    else tooLarge = scale;
  }
  root.style.setProperty("--tv-scale", fits);
}

// Return whether the characters' cards are too narrow for their text.
function isSqueezed(stage) {
  const card = stage.querySelector("article");
  return Boolean(card) && card.offsetWidth < 15.5 * parseFloat(getComputedStyle(root).fontSize);
}

// Show the latest entry large for a few seconds, if it is a roll. Any other entry ends the moment,
// so that an undo takes a roll off the screen at once. An entry that is no news changes nothing.
export function celebrateLatest(previousEntry) {
  const shownEntry = new URL(document.querySelector("#latest a").href).searchParams.get("entry");
  if (Number(shownEntry) <= Number(previousEntry)) return;
  const moment = document.getElementById("moment");
  const roll = document.querySelector("#latest [data-scored]");
  clearTimeout(momentTimer);
  moment.replaceChildren();
  if (!roll) return;
  const copy = moment.appendChild(roll.cloneNode(true));
  copy.removeAttribute("href");
  momentTimer = setTimeout(() => moment.replaceChildren(), MOMENT_MS);
}

export function startTv() {
  addEventListener("resize", fitToTv);
  // A dialog that someone leaves open on the TV would hide the table all evening.
  document.addEventListener("shown", () => {
    clearTimeout(dialogTimer);
    dialogTimer = setTimeout(closeDialog, DIALOG_MS);
  });
}
