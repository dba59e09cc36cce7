// Tells of commits and lost connections. A browser allows six connections to a host, so all tabs share
// one event stream: the tab that holds the lock listens, and passes on what it hears.
import { redraw } from "./dom.js";

const silenceMs = 40_000; // more than two missed pings

export const connection = { lost: false };

/** @param {() => void} onChange */
export function listen(onChange) {
  const channel = new BroadcastChannel("comet.events");
  /** @param {string} news */
  const hear = (news) => {
    const changed = news === "state" || !connection.lost;
    connection.lost = news === "lost";
    if (changed) onChange();
    redraw();
  };
  channel.onmessage = (event) => hear(event.data);
  void navigator.locks.request("comet.events", () => {
    stream((news) => {
      channel.postMessage(news);
      hear(news);
    });
    return new Promise(() => {}); // held until the tab closes
  });
}

/** @param {(news: "state" | "lost") => void} tell @param {number} failures */
function stream(tell, failures = 0) {
  const source = new EventSource("/api/events");
  let watchdog = 0;
  // EventSource gives up for good after an error status, so reconnecting is done here.
  const reconnect = () => {
    clearTimeout(watchdog);
    source.close();
    tell("lost");
    setTimeout(() => stream(tell, failures + 1), Math.min(250 * 2 ** failures, 3000));
  };
  const alive = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(reconnect, silenceMs);
  };
  alive();
  source.onerror = reconnect;
  source.addEventListener("ping", alive);
  source.addEventListener("state", () => {
    failures = 0;
    alive();
    tell("state");
  });
}
