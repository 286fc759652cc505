// Brings this tab each new table. A browser allows few connections to one host, so of all its tabs
// on a campaign only one holds the stream. It tells the others when to ask for their own table.
//
// A proxy may hold a stream back, wholly or in part, with no error to say so. So a stream is relied
// on only once it has brought the table that asking brings. Until then, every tab keeps asking.
import { random } from "./proof.js";
import { request } from "./requests.js";

const SILENCE_MS = 25000;
const RETRY_MS = 1000;
const GONE_RETRY_MS = 5000;
const BEAT_MS = 1000;
const VACANT_MS = 3500;
const ANSWER_MS = 8000;
// A stream that works has proved itself well within this time.
const PROVING_MS = 3000;

// `connected` is told "live", "polling" or "lost". The result has ways to ask for the table at once.
export function follow({ updated, connected, gone }) {
  const me = random();
  let channel = null;
  let source = null;
  let leading = false;
  let streaming = false; // whether the stream, in this tab or another, can be relied on
  let doubtedAt = performance.now();
  let reachable = true;
  let streamed = null; // the stream's latest table, as text
  let polled = { text: null, tag: "" };
  let shownText = null;
  let watchdog = null;
  let election = null;
  let asking = false;
  let behind = false;
  const waiting = [];

  function report() {
    if (!reachable) connected("lost");
    else connected(streaming || performance.now() - doubtedAt < PROVING_MS ? "live" : "polling");
  }

  function rely(does) {
    if (streaming && !does) doubtedAt = performance.now();
    streaming = does;
  }

  function show(text) {
    if (text === shownText) return;
    shownText = text;
    const update = JSON.parse(text);
    if (!channel) join(update.channel);
    updated(update);
  }

  // Resolves to how long to wait before trying again, or to 0 if this tab now has the table.
  async function poll() {
    const before = streamed;
    const response = await request("now", ANSWER_MS, { headers: polled.tag ? { "If-None-Match": polled.tag } : {} });
    if (response.status === 404) {
      shownText = null;
      resign();
      gone();
      return GONE_RETRY_MS;
    }
    if (response.ok) polled = { text: await response.text(), tag: response.headers.get("ETag") };
    else if (response.status !== 304) throw new Error(response.statusText);
    reachable = true;
    // What the stream brought meanwhile may be newer than this answer.
    if (leading && streaming && streamed !== before) return 0;
    if (leading) rely(polled.text === streamed);
    show(polled.text);
    return 0;
  }

  async function ask() {
    behind = true;
    if (asking) return;
    asking = true;
    while (behind && !document.hidden) {
      behind = false;
      const served = waiting.splice(0);
      const pause = await poll().catch(() => {
        reachable = false;
        return RETRY_MS;
      });
      report();
      served.forEach((resolve) => resolve());
      if (!pause) continue;
      behind = true;
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
    asking = false;
  }

  function announce(news) {
    channel.postMessage({ from: me, streaming, news });
  }

  function expectWithin(ms, otherwise) {
    clearTimeout(watchdog);
    watchdog = setTimeout(otherwise, ms);
  }

  function dropped() {
    source.close();
    streamed = null;
    rely(false);
    expectWithin(RETRY_MS, listen);
    ask(); // which finds out if the server has gone, or the link was renewed
  }

  function heard() {
    expectWithin(SILENCE_MS, dropped);
    if (!streaming) return;
    reachable = true;
    report();
  }

  function listen() {
    source = new EventSource("stream");
    // A phone that slept may hold a dead connection, with no error to say so.
    expectWithin(SILENCE_MS, dropped);
    source.addEventListener("error", dropped);
    source.addEventListener("alive", heard);
    source.addEventListener("message", (event) => {
      heard();
      streamed = event.data;
      if (!streaming) return ask();
      announce(true);
      show(streamed);
    });
  }

  function standBy(ms) {
    clearTimeout(election);
    election = setTimeout(() => {
      if (leading || document.hidden) return;
      leading = true;
      rely(false);
      announce(false);
      listen();
    }, ms + Math.random() * 150);
  }

  function resign() {
    if (!leading) return;
    leading = false;
    clearTimeout(watchdog);
    source.close();
    streamed = null;
    rely(false);
    channel.postMessage({ vacant: true });
    standBy(VACANT_MS);
  }

  function call() {
    channel.postMessage({ hello: true });
    standBy(100);
  }

  function join(name) {
    channel = new BroadcastChannel(name);
    channel.addEventListener("message", ({ data }) => {
      if (data.hello) return leading && announce(false);
      if (data.vacant) {
        if (!leading) rely(false);
        return standBy(50);
      }
      if (leading && data.from > me) return;
      resign();
      standBy(VACANT_MS);
      // Whatever came while the stream was proving itself was announced to nobody.
      if (data.news || (data.streaming && !streaming)) ask();
      rely(data.streaming);
      report();
    });
    setInterval(() => {
      if (leading) announce(false);
      if (!streaming) ask();
    }, BEAT_MS);
    call();
  }

  // A hidden tab's timers are slowed, so it must not be the one that the others rely on.
  function shown() {
    if (document.hidden) return resign();
    ask();
    if (channel) call();
  }

  function catchUp() {
    return new Promise((resolve) => {
      waiting.push(resolve);
      ask();
    });
  }

  document.addEventListener("visibilitychange", shown);
  addEventListener("pageshow", (event) => event.persisted && shown());
  addEventListener("pagehide", resign);
  ask();
  return { catchUp, isStreaming: () => streaming };
}
