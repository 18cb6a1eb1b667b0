// @ts-check
// Requests that may take long: their progress, their Cancel button and their errors.
import { ask } from "./api.js";
import { byId, errorBox, make, note } from "./dom.js";

const pollMillis = 400;

/** @type {Map<string, AbortController>} */
const running = new Map();

/** Ends the task that reports in an element, and clears its report. @param {string} id */
export function abandon(id) {
  running.get(id)?.abort();
  running.delete(id);
  byId(id).replaceChildren();
}

/**
 * Runs work in place of any earlier task that reports in the same element.
 * @param {string} id of that element
 * @param {string} doing
 * @param {(job: string, signal: AbortSignal) => Promise<void>} work
 * @param {(job: string) => Promise<unknown>} [cancel] by default the request is dropped
 */
export async function task(id, doing, work, cancel) {
  abandon(id);
  const controller = new AbortController();
  running.set(id, controller);
  const job = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const stop = () => (cancel ? cancel(job).catch((error) => byId(id).append(errorBox(error))) : controller.abort());
  const stopWatching = watch(byId(id), doing, job, stop);
  /** @type {Node[]} */
  const report = [];
  try {
    await work(job, controller.signal);
  } catch (error) {
    report.push(controller.signal.aborted ? note("Cancelled.") : errorBox(error));
  }
  stopWatching();
  if (running.get(id) === controller) byId(id).replaceChildren(...report);
}

/**
 * Shows a job's progress once it has run for a moment, until the returned function is called.
 * @param {HTMLElement} status @param {string} doing @param {string} job @param {() => void} cancel
 */
function watch(status, doing, job, cancel) {
  const began = performance.now();
  const text = make("span", {});
  const line = make("div", { className: "working" },
    make("progress", { ariaLabel: doing }), make("button", { className: "cancel", onclick: cancel }, "Cancel"), text);
  let state = "";
  let asking = false;
  const timer = setInterval(async () => {
    if (!line.isConnected) status.replaceChildren(line);
    text.textContent = [doing, `${Math.round((performance.now() - began) / 1000)} s`, state].filter(Boolean).join(" · ");
    if (asking) return;
    asking = true;
    ({ state } = await ask("progress", { job }).catch(() => ({ state })));
    asking = false;
  }, pollMillis);
  return () => clearInterval(timer);
}
