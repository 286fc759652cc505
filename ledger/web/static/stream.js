// Delivers each update of the table to this tab, by server-sent events or else by polling.
//
// A browser allows only a few connections to one host. So its tabs on a campaign elect a leader,
// and only the leader opens the stream. The tabs may have different seats, so the leader does not
// pass updates on. It says that something has changed, and each tab polls for its own update.
//
// A stream's first message is the whole update, and each later one holds only what has changed.
//
// A proxy may hold back all or part of a stream, without any error. So the stream is trusted only
// once it has delivered the same update that a poll returns. Until then, every tab keeps polling.
import { randomHex } from "./proof.js";
import { request } from "./requests.js";

// The server sends something every ten seconds, so a stream that is silent for this long is dead.
const STREAM_TIMEOUT_MS = 25000;
// A stream that works is trusted well within this time. After it, the user is told of the polling.
const STREAM_TRIAL_MS = 3000;
const POLL_TIMEOUT_MS = 8000;
const RETRY_MS = 1000;
const CLOSED_LINK_RETRY_MS = 5000;
// This often, the leader tells the other tabs that it is there, and any tab with no stream polls.
const HEARTBEAT_MS = 1000;
// A tab takes the lead if it hears from no leader for this long, or sooner in the next two cases.
const LEADER_TIMEOUT_MS = 3500;
const NEW_TAB_TIMEOUT_MS = 100;
const RESIGNATION_TIMEOUT_MS = 50;
// Each tab waits up to this much longer, at random, so that they do not all take the lead at once.
const ELECTION_JITTER_MS = 150;

function asComparableText(update) {
  return JSON.stringify(Object.fromEntries(Object.keys(update).sort().map((key) => [key, update[key]])));
}

// Start following the table. `onConnectionState` is called with "live", "polling" or "lost".
export function followTable({ onUpdate, onConnectionState, onLinkClosed }) {
  let shownUpdate = null; // Updates are kept as JSON text, which is easy to compare.
  let isServerReachable = true;

  let polledUpdate = null;
  let polledEtag = "";
  let isPolling = false;
  let isPollWanted = false;
  const catchUpCallbacks = [];

  let stream = null;
  let streamedUpdate = null;
  let streamTimer = null;
  let isStreamTrusted = false; // The stream may be this tab's or the leader's.
  let untrustedSince = performance.now();

  const tabId = randomHex();
  let tabChannel = null;
  let isLeader = false;
  let electionTimer = null;

  function showUpdate(json) {
    if (json === shownUpdate) return;
    shownUpdate = json;
    const update = JSON.parse(json);
    if (!tabChannel) joinOtherTabs(update.channel);
    onUpdate(update);
  }

  function reportConnectionState() {
    const isStreamOnTrial = performance.now() - untrustedSince < STREAM_TRIAL_MS;
    if (!isServerReachable) onConnectionState("lost");
    else if (isStreamTrusted || isStreamOnTrial) onConnectionState("live");
    else onConnectionState("polling");
  }

  function setStreamTrusted(isTrusted) {
    if (isStreamTrusted && !isTrusted) untrustedSince = performance.now();
    isStreamTrusted = isTrusted;
  }

  // Polling

  // Fetch the latest update. Resolve to 0 if that worked, and else to the delay before a retry.
  async function pollOnce() {
    const streamedBeforePoll = streamedUpdate;
    const headers = polledEtag ? { "If-None-Match": polledEtag } : {};
    const response = await request("now", POLL_TIMEOUT_MS, { headers });
    if (response.status === 404) {
      shownUpdate = null;
      resignAsLeader();
      onLinkClosed();
      return CLOSED_LINK_RETRY_MS;
    }
    if (response.ok) {
      polledUpdate = asComparableText(await response.json());
      polledEtag = response.headers.get("ETag");
    } else if (response.status !== 304) {
      throw new Error(response.statusText);
    }
    isServerReachable = true;
    if (isLeader) {
      // An update that the stream delivered during the poll may be newer than the polled one.
      if (isStreamTrusted && streamedUpdate !== streamedBeforePoll) return 0;
      setStreamTrusted(polledUpdate === streamedUpdate);
    }
    showUpdate(polledUpdate);
    return 0;
  }

  // Poll until it works. If a poll is under way, another follows it, since its answer may be stale.
  async function poll() {
    isPollWanted = true;
    if (isPolling) return;
    isPolling = true;
    while (isPollWanted && !document.hidden) {
      isPollWanted = false;
      const callbacks = catchUpCallbacks.splice(0);
      const retryMs = await pollOnce().catch(() => {
        isServerReachable = false;
        return RETRY_MS;
      });
      reportConnectionState();
      for (const callback of callbacks) callback();
      if (retryMs) {
        isPollWanted = true;
        await new Promise((resolve) => setTimeout(resolve, retryMs));
      }
    }
    isPolling = false;
  }

  // Resolve once a poll that started after this call has finished.
  function catchUp() {
    return new Promise((resolve) => {
      catchUpCallbacks.push(resolve);
      poll();
    });
  }

  // The stream, which only the leader opens

  function setStreamTimer(callback, ms) {
    clearTimeout(streamTimer);
    streamTimer = setTimeout(callback, ms);
  }

  function openStream() {
    stream = new EventSource("stream");
    // A phone that has slept may hold a dead connection, without any error.
    setStreamTimer(onStreamLost, STREAM_TIMEOUT_MS);
    stream.addEventListener("error", onStreamLost);
    stream.addEventListener("alive", onStreamAlive);
    stream.addEventListener("message", (event) => {
      onStreamAlive();
      streamedUpdate = asComparableText({ ...JSON.parse(streamedUpdate), ...JSON.parse(event.data) });
      if (isStreamTrusted) {
        broadcastHeartbeat({ hasUpdate: true });
        showUpdate(streamedUpdate);
      } else {
        poll();
      }
    });
  }

  function closeStream() {
    clearTimeout(streamTimer);
    stream.close();
    streamedUpdate = null;
    setStreamTrusted(false);
  }

  function onStreamAlive() {
    setStreamTimer(onStreamLost, STREAM_TIMEOUT_MS);
    if (!isStreamTrusted) return;
    isServerReachable = true;
    reportConnectionState();
  }

  function onStreamLost() {
    closeStream();
    setStreamTimer(openStream, RETRY_MS);
    // A poll finds out whether the server has gone, or the link was renewed.
    poll();
  }

  // Electing the leader

  function broadcastHeartbeat({ hasUpdate = false } = {}) {
    tabChannel.postMessage({ type: "heartbeat", tabId, isStreamTrusted, hasUpdate });
  }

  // Take the lead after this long, unless a leader's heartbeat arrives first.
  function scheduleElection(ms) {
    clearTimeout(electionTimer);
    electionTimer = setTimeout(becomeLeader, ms + Math.random() * ELECTION_JITTER_MS);
  }

  function becomeLeader() {
    if (isLeader || document.hidden) return;
    isLeader = true;
    setStreamTrusted(false);
    broadcastHeartbeat();
    openStream();
  }

  function resignAsLeader() {
    if (!isLeader) return;
    isLeader = false;
    closeStream();
    tabChannel.postMessage({ type: "resigned" });
    scheduleElection(LEADER_TIMEOUT_MS);
  }

  function lookForLeader() {
    tabChannel.postMessage({ type: "who-leads" });
    scheduleElection(NEW_TAB_TIMEOUT_MS);
  }

  function onHeartbeat(heartbeat) {
    // If two tabs have both taken the lead, the one with the lower id keeps it.
    if (isLeader && heartbeat.tabId > tabId) return;
    resignAsLeader();
    scheduleElection(LEADER_TIMEOUT_MS);
    // The leader does not announce the updates that come while its stream is on trial.
    const hasJustBecomeTrusted = heartbeat.isStreamTrusted && !isStreamTrusted;
    if (heartbeat.hasUpdate || hasJustBecomeTrusted) poll();
    setStreamTrusted(heartbeat.isStreamTrusted);
    reportConnectionState();
  }

  function onTabMessage({ data: message }) {
    if (message.type === "heartbeat") {
      onHeartbeat(message);
    } else if (message.type === "who-leads") {
      if (isLeader) broadcastHeartbeat();
    } else if (message.type === "resigned") {
      if (!isLeader) setStreamTrusted(false);
      scheduleElection(RESIGNATION_TIMEOUT_MS);
    }
  }

  function joinOtherTabs(channelName) {
    tabChannel = new BroadcastChannel(channelName);
    tabChannel.addEventListener("message", onTabMessage);
    setInterval(() => {
      if (isLeader) broadcastHeartbeat();
      if (!isStreamTrusted) poll();
    }, HEARTBEAT_MS);
    lookForLeader();
  }

  function onVisibilityChange() {
    if (document.hidden) {
      // A browser slows a hidden tab's timers, so the other tabs must not depend on it.
      resignAsLeader();
      return;
    }
    poll();
    if (tabChannel) lookForLeader();
  }

  document.addEventListener("visibilitychange", onVisibilityChange);
  addEventListener("pageshow", (event) => {
    // The page has come back from the browser's back-and-forward cache.
    if (event.persisted) onVisibilityChange();
  });
  addEventListener("pagehide", resignAsLeader);
  poll();
  return { catchUp, isStreaming: () => isStreamTrusted };
}
