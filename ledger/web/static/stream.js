// Brings this tab each new table. A browser allows few connections to one host, so of all its tabs
// on a campaign only one holds the stream. It tells the others when to ask for their own table.
import { random } from "./proof.js";

const SILENCE_MS = 25000;
const RETRY_MS = 1000;
const GONE_RETRY_MS = 5000;
const BEAT_MS = 1000;
const VACANT_MS = 3500;
const ANSWER_MS = 8000;

export function follow({ updated, connected, gone }) {
  const me = random();
  let channel = null;
  let source = null;
  let leading = false;
  let online = true;
  let watchdog = null;
  let election = null;
  let asking = false;
  let behind = false;

  async function ask() {
    behind = true;
    if (asking) return;
    asking = true;
    while (behind && !document.hidden) {
      behind = false;
      let pause = RETRY_MS;
      try {
        const response = await fetch("now", { signal: AbortSignal.timeout(ANSWER_MS) });
        if (response.ok) {
          const update = await response.json();
          if (!channel) join(update.channel);
          if (!(leading && online && source?.readyState === EventSource.OPEN)) updated(update);
          continue;
        }
        if (response.status === 404) {
          resign();
          gone();
          pause = GONE_RETRY_MS;
        }
      } catch {
        connected(false);
      }
      behind = true;
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
    asking = false;
  }

  function announce(news) {
    channel.postMessage({ from: me, online, news });
  }

  function heard(is) {
    clearTimeout(watchdog);
    online = is;
    connected(is);
    // A phone that slept may hold a dead connection, with no error to say so.
    watchdog = is ? setTimeout(dropped, SILENCE_MS) : setTimeout(listen, RETRY_MS);
  }

  function dropped() {
    source.close();
    heard(false);
    ask(); // which finds out if the link was renewed
  }

  function listen() {
    source = new EventSource("stream");
    source.addEventListener("error", dropped);
    source.addEventListener("alive", () => heard(true));
    source.addEventListener("message", (event) => {
      heard(true);
      announce(true);
      updated(JSON.parse(event.data));
    });
  }

  function standBy(ms) {
    clearTimeout(election);
    election = setTimeout(() => {
      if (leading || document.hidden) return;
      leading = true;
      announce(false);
      listen();
    }, ms + Math.random() * 150);
  }

  function resign() {
    if (!leading) return;
    leading = false;
    clearTimeout(watchdog);
    source.close();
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
      if (data.vacant) return standBy(50);
      if (leading && data.from > me) return;
      resign();
      standBy(VACANT_MS);
      connected(data.online);
      if (data.news) ask();
    });
    setInterval(() => leading && announce(false), BEAT_MS);
    call();
  }

  // A hidden tab's timers are slowed, so it must not be the one that the others rely on.
  function shown() {
    if (document.hidden) return resign();
    ask();
    if (channel) call();
  }

  document.addEventListener("visibilitychange", shown);
  addEventListener("pageshow", (event) => event.persisted && shown());
  addEventListener("pagehide", resign);
  ask();
}
