// Checks a roll on the roller's own device, as docs/format.md describes.
import { sha256, wordToBytes } from "./sha256.js";

const HASH_BYTES = 32;
// Local storage keeps the hashes of the latest rolls that this device has checked, under this key.
const STORAGE_KEY = "checked-rolls";
const MAX_STORED_ROLLS = 1000;

function utf8(text) {
  return new TextEncoder().encode(text);
}

function fromHex(text) {
  return (text.match(/../g) ?? []).map((pair) => parseInt(pair, 16));
}

function toHex(bytes) {
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

// Return 128 random bits, to use as a salt or an id.
export function randomHex() {
  return toHex(crypto.getRandomValues(new Uint8Array(16)));
}

// Yield the 32-bit numbers that follow from a draw's value, the players' cuts and the roller's salt.
function* drawnNumbers(drawValue, cutsHex, salt) {
  const cuts = cutsHex ? fromHex(cutsHex) : new Uint8Array(HASH_BYTES);
  for (let counter = 0; ; counter++) {
    const hash = new DataView(sha256(drawValue, cuts, wordToBytes(counter), utf8(salt)).buffer);
    for (let offset = 0; offset < HASH_BYTES; offset += 4) yield hash.getUint32(offset);
  }
}

function nextFace(numbers, sides) {
  // A number at or above this limit is skipped, since it would make the low faces more likely.
  const limit = 2 ** 32 - (2 ** 32 % sides);
  while (true) {
    const number = numbers.next().value;
    if (number < limit) return (number % sides) + 1;
  }
}

// Return why an entry is not a public roll from the named draw, or "" if it is one.
function problemWithDraw({ draw, position }, [seal, drawIndex, link]) {
  const usedNamedDraw = draw?.value && position.seal === seal && position.draw === drawIndex + 1;
  if (!usedNamedDraw) return "it used another draw";
  const previousLink = toHex(sha256(fromHex(position.link), sha256(fromHex(draw.value))));
  return previousLink === link ? "" : "its draw is not the one that was sealed";
}

// Check that a named draw, and each one after it, went to a public roll from another player's seat.
// Return the draw that follows them, or null if that is not so. `rivals` are those rolls' entries.
export function drawAfter(rivals, namedDraw, ownSeat) {
  let [seal, drawIndex, link, cuts] = namedDraw;
  for (const entry of rivals) {
    const isAnotherPlayers = entry.seat > 0 && entry.seat !== ownSeat;
    if (!isAnotherPlayers || problemWithDraw(entry, [seal, drawIndex, link])) return null;
    ({ draw: drawIndex, link } = entry.position);
  }
  return [seal, drawIndex, link, cuts];
}

function findProblem(answer, namedDraw, salt) {
  if (toHex(sha256(utf8(answer.public))) !== answer.hash) return "the entry does not match its hash";
  const entry = JSON.parse(answer.public);
  const { draw, dice = [] } = entry;
  const problem = problemWithDraw(entry, namedDraw);
  if (problem) return problem;
  if (draw.salt !== salt) return "it left out your salt";
  const numbers = drawnNumbers(fromHex(draw.value), namedDraw[3], salt);
  const facesMatch = dice.every(([, sides, face, origin]) => origin === "sealed" && face === nextFace(numbers, sides));
  if (!dice.length || !facesMatch) return "its faces do not follow from the draw";
  return "";
}

// Check the answer to a roll against the draw and the salt that its request named. Return what is
// wrong with it, or "" if nothing is. A roll that passes is remembered, so that its audit can say so.
export function verifyRoll(answer, namedDraw, salt) {
  const problem = findProblem(answer, namedDraw, salt);
  if (!problem) rememberCheckedRoll(answer.hash);
  return problem;
}

// A browser may refuse to give storage. Its audits then read as they do on any other device.
function checkedRolls() {
  try {
    return [...JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "[]")];
  } catch {
    return [];
  }
}

function rememberCheckedRoll(hash) {
  const hashes = [...checkedRolls(), hash].slice(-MAX_STORED_ROLLS);
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(hashes));
  } catch {
    // The roll is checked all the same.
  }
}

// An audit says that only the roller's own device can vouch for a salt, and wraps that sentence in
// <own-roll entries="HASH ...">. On the device that checked those rolls, the sentence is replaced.
class OwnRoll extends HTMLElement {
  connectedCallback() {
    const checked = checkedRolls();
    const hashes = this.getAttribute("entries").split(" ");
    if (!hashes.every((hash) => checked.includes(hash))) return;
    this.textContent = "✓ This device chose that word, and checked the roll as it was made.";
    this.className = "proved";
  }
}
customElements.define("own-roll", OwnRoll);
