// @ts-check
// Requests to hsqld, and the shapes of its answers.

/**
 * @typedef {{text: string, hex?: string, bytes?: number} | null} Cell
 * @typedef {{name: string, number?: boolean, binary?: boolean}} Column
 * @typedef {{columns: Column[], rows: Cell[][], more: boolean}} Grid
 * @typedef {{database: string, table: string}} TableName
 * @typedef {{value: Cell, label: string, count: number}} Tally
 * @typedef {{title: string, sql: string, column: Column, top: Tally[], others: Tally | null,
 *   rows: number, values: number, millis: number}} Frequency
 * @typedef {{kind: string, columns: {name: string, type: string, place: string}[],
 *   regions: string[][] | null, create: string}} Layout
 * @typedef {{sql: string, grid?: Grid, affected?: number, plan?: string, warnings?: string[],
 *   error?: string, millis: number}} Outcome
 */

/**
 * Sends a request. If a login is needed, the window gets a "loggedout" event.
 * @param {string} name @param {object} request @param {AbortSignal} [signal]
 */
export async function send(name, request, signal) {
  const response = await fetch(`api/${name}`, { method: "POST", body: JSON.stringify(request), signal }).catch(() => {
    throw new Error("The gateway does not answer: check that hsqld is running, then try again.");
  });
  if (response.ok) return response;
  const message = (await response.text()).trim();
  if (response.status === 401) dispatchEvent(new CustomEvent("loggedout", { detail: message }));
  throw new Error(message);
}

/** @param {string} name @param {object} [request] @param {AbortSignal} [signal] @returns {Promise<any>} */
export const ask = async (name, request = {}, signal) => (await send(name, request, signal)).json();
