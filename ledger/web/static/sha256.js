// Computes SHA-256, as FIPS 180-4 defines it. The one-letter names are the standard's own.
//
// Browsers offer crypto.subtle only over HTTPS, which a table's own network does not have.

const BLOCK_BYTES = 64;
const ROUND_COUNT = 64;

function firstPrimes(count) {
  const primes = [];
  for (let number = 2; primes.length < count; number++) {
    if (primes.every((prime) => number % prime !== 0)) primes.push(number);
  }
  return primes;
}

// Return the first 32 bits after the binary point. Here and below, `| 0` wraps a number to 32 bits.
function fractionBits(number) {
  return ((number % 1) * 2 ** 32) | 0;
}

const INITIAL_STATE = firstPrimes(8).map((prime) => fractionBits(Math.sqrt(prime)));
const ROUND_CONSTANTS = firstPrimes(ROUND_COUNT).map((prime) => fractionBits(Math.cbrt(prime)));

function rotateRight(word, bits) {
  return (word >>> bits) | (word << (32 - bits));
}

// Return a 32-bit number as four bytes, with the most significant first.
export function wordToBytes(word) {
  return [word >>> 24, word >>> 16, word >>> 8, word].map((byte) => byte & 0xff);
}

// Return the message in whole blocks: followed by a 1 bit, then zeros, then its length in bits.
function pad(message) {
  const blockCount = Math.floor((message.length + 8) / BLOCK_BYTES) + 1;
  const bytes = new Uint8Array(blockCount * BLOCK_BYTES);
  bytes.set([...message, 0x80]);
  const padded = new DataView(bytes.buffer);
  padded.setUint32(bytes.length - 4, message.length * 8);
  return padded;
}

// Expand the sixteen words of the block at `offset` into one word for each round.
function messageSchedule(padded, offset) {
  const w = Array.from({ length: 16 }, (_, t) => padded.getInt32(offset + 4 * t));
  for (let t = 16; t < ROUND_COUNT; t++) {
    const sigma0 = rotateRight(w[t - 15], 7) ^ rotateRight(w[t - 15], 18) ^ (w[t - 15] >>> 3);
    const sigma1 = rotateRight(w[t - 2], 17) ^ rotateRight(w[t - 2], 19) ^ (w[t - 2] >>> 10);
    w[t] = (w[t - 16] + sigma0 + w[t - 7] + sigma1) | 0;
  }
  return w;
}

// Mix one block's schedule into the state, and return the new state.
function compress(state, w) {
  let [a, b, c, d, e, f, g, h] = state;
  for (let t = 0; t < ROUND_COUNT; t++) {
    const sum0 = rotateRight(a, 2) ^ rotateRight(a, 13) ^ rotateRight(a, 22);
    const sum1 = rotateRight(e, 6) ^ rotateRight(e, 11) ^ rotateRight(e, 25);
    const choice = (e & f) ^ (~e & g);
    const majority = (a & b) ^ (a & c) ^ (b & c);
    const t1 = h + sum1 + choice + ROUND_CONSTANTS[t] + w[t];
    const t2 = sum0 + majority;
    [a, b, c, d, e, f, g, h] = [(t1 + t2) | 0, a, b, c, (d + t1) | 0, e, f, g];
  }
  return [a, b, c, d, e, f, g, h].map((word, index) => (word + state[index]) | 0);
}

// Return the hash of several sequences of bytes, joined end to end.
export function sha256(...parts) {
  const padded = pad(parts.flatMap((part) => [...part]));
  let state = INITIAL_STATE;
  for (let offset = 0; offset < padded.byteLength; offset += BLOCK_BYTES) {
    state = compress(state, messageSchedule(padded, offset));
  }
  return Uint8Array.from(state.flatMap(wordToBytes));
}
