// @ts-check
// What the page shows is all in its address, after the #. That never holds SQL.

/**
 * A filter with neither value nor hex keeps the rows where its column is NULL.
 * @typedef {{view?: string, database: string, table?: string, filter?: string, value?: string,
 *   hex?: string, count?: string, limit?: string}} Place
 */

const keys = /** @type {const} */ (["view", "database", "table", "filter", "value", "hex", "count", "limit"]);

const parameters = () => new URLSearchParams(location.hash.slice(1));

export function here() {
  const given = parameters();
  /** @type {Place} */
  const place = { database: "default" };
  for (const key of keys) {
    const value = given.get(key);
    if (value !== null) place[key] = value;
  }
  return place;
}

/** @param {Partial<Place>} place */
export function linkTo(place) {
  const link = new URLSearchParams();
  for (const key of keys) {
    const value = place[key];
    if (value !== undefined && !(key === "database" && value === "default")) link.set(key, value);
  }
  return `#${link}`;
}

/** @param {Partial<Place>} changes */
export function go(changes) {
  const link = linkTo({ ...here(), ...changes });
  if (link === location.hash) dispatchEvent(new Event("hashchange"));
  else location.hash = link;
}

/** Returns the login token in the address, if any, and takes it out. */
export function takeToken() {
  const token = parameters().get("token");
  if (token) history.replaceState(null, "", linkTo(here()));
  return token;
}
