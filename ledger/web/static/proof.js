// Checks a roll on the roller's own device, as docs/format.md describes.

// Browsers offer crypto.subtle only over HTTPS, and a table's network has none, so SHA-256 is
// worked here. Its constants are the fractions of the roots of the first primes (FIPS 180-4).
const PRIMES = [];
for (let n = 2; PRIMES.length < 64; n++) if (PRIMES.every((prime) => n % prime)) PRIMES.push(n);
const fraction = (root) => ((root % 1) * 2 ** 32) | 0;
const START = PRIMES.slice(0, 8).map((prime) => fraction(Math.sqrt(prime)));
const ROUNDS = PRIMES.map((prime) => fraction(Math.cbrt(prime)));
const turn = (word, by) => (word >>> by) | (word << (32 - by));

export function sha256(...parts) {
  const message = parts.flatMap((part) => [...part]);
  const padded = new Uint8Array((((message.length + 8) >> 6) + 1) * 64);
  const view = new DataView(padded.buffer);
  padded.set([...message, 0x80]);
  view.setUint32(padded.length - 4, message.length * 8);
  let state = START;
  for (let block = 0; block < padded.length; block += 64) {
    const w = Array.from({ length: 16 }, (_, i) => view.getInt32(block + 4 * i));
    let [a, b, c, d, e, f, g, h] = state;
    for (let i = 0; i < 64; i++) {
      if (i >= 16) {
        const [x, y] = [w[i - 15], w[i - 2]];
        w[i] = (w[i - 16] + (turn(x, 7) ^ turn(x, 18) ^ (x >>> 3)) + w[i - 7] + (turn(y, 17) ^ turn(y, 19) ^ (y >>> 10))) | 0;
      }
      const first = h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g)) + ROUNDS[i] + w[i];
      const second = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      [a, b, c, d, e, f, g, h] = [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
    }
    state = [a, b, c, d, e, f, g, h].map((word, i) => (word + state[i]) | 0);
  }
  return Uint8Array.from(state.flatMap(fourBytes));
}

const fourBytes = (word) => [word >>> 24, word >>> 16, word >>> 8, word].map((byte) => byte & 255);
const utf8 = (text) => new TextEncoder().encode(text);
const bytes = (text) => (text.match(/../g) ?? []).map((pair) => parseInt(pair, 16));
export const hex = (data) => [...data].map((byte) => byte.toString(16).padStart(2, "0")).join("");
export const random = () => hex(crypto.getRandomValues(new Uint8Array(16)));

function* numbers(value, cuts, salt) {
  for (let block = 0; ; block++) {
    const view = new DataView(sha256(value, bytes(cuts || "00".repeat(32)), fourBytes(block), utf8(salt)).buffer);
    for (let at = 0; at < 32; at += 4) yield view.getUint32(at);
  }
}

function face(source, sides) {
  const limit = 2 ** 32 - (2 ** 32 % sides);
  for (;;) {
    const number = source.next().value;
    if (number < limit) return (number % sides) + 1;
  }
}

// The hashes of the latest rolls that this device made and checked, for their audits to say so.
const CHECKED = "checked-rolls";
const MOST_CHECKED = 1000;

function checkedHere(...more) {
  try {
    const hashes = [...JSON.parse(localStorage.getItem(CHECKED) ?? "[]"), ...more].slice(-MOST_CHECKED);
    if (more.length) localStorage.setItem(CHECKED, JSON.stringify(hashes));
    return hashes;
  } catch {
    return []; // A browser may refuse storage. The audit then reads as on any other device.
  }
}

customElements.define("own-roll", class extends HTMLElement {
  connectedCallback() {
    const known = checkedHere();
    if (!this.getAttribute("entries").split(" ").every((hash) => known.includes(hash))) return;
    this.textContent = "✓ This device chose that word, and checked the roll as it was made.";
    this.className = "proved";
  }
});

// What is wrong with the answer to a roll that named this draw and salt, or "" if nothing is.
export function fault(answer, draw, salt) {
  const wrong = flaw(answer, draw, salt);
  if (!wrong) checkedHere(answer.hash);
  return wrong;
}

function flaw(answer, [seal, index, link, cuts], salt) {
  if (hex(sha256(utf8(answer.public))) !== answer.hash) return "the entry does not match its hash";
  const { draw, position, dice = [] } = JSON.parse(answer.public);
  if (!draw?.value || position.seal !== seal || position.draw !== index + 1) return "it used another draw";
  if (draw.salt !== salt) return "it left out your salt";
  const value = bytes(draw.value);
  if (hex(sha256(bytes(position.link), sha256(value))) !== link) return "its draw is not the one that was sealed";
  const source = numbers(value, cuts, salt);
  const fair = dice.every(([, sides, shown, origin]) => origin === "sealed" && shown === face(source, sides));
  return dice.length && fair ? "" : "its faces do not follow from the draw";
}
