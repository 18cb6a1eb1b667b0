// @ts-check
// How a table lies in HBase: its columns with their cells, and its regions.
import { ask } from "./api.js";
import { edit } from "./console.js";
import { byId, make, note, plural } from "./dom.js";
import { textGridOf } from "./grid.js";
import { task } from "./task.js";

/** @import { Layout } from "./api.js" */
/** @import { Place } from "./link.js" */

/** @type {Record<string, string>} */
const kinds = {
  discovered: "Discovered from a sample of its rows. A mapping fixes the names and types for good.",
  mapped: "Mapped onto an existing HBase table.",
  owned: "Created through hsqld.",
  Phoenix: "Described by Phoenix’s catalog, and read-only.",
  view: "A view: it has no cells or regions of its own.",
};

/** @param {string} title @param {HTMLElement} body @param {...Node} beside */
const card = (title, body, ...beside) =>
  make("section", { className: "card" }, make("header", { className: "bar" }, make("h2", {}, title), ...beside), body);

/** @param {string[]} names @param {string[][]} rows */
const listing = (names, rows) => make("div", { className: "scroll" }, textGridOf(names, rows));

/** @param {Place} place */
export function showLayout(place) {
  const parts = byId("layout-parts");
  parts.replaceChildren();
  task("layout-status", "Reading the layout", async (_, signal) => {
    /** @type {Layout} */
    const { kind, columns, regions, create } = await ask("layout", place, signal);
    const suggest = make("button", { id: "suggest", className: "primary end", hidden: kind !== "discovered" }, "Suggest a mapping");
    suggest.onclick = () => task("layout-status", "Sampling", async (_, signal) => edit(await ask("mapping", place, signal)));
    const cells = listing(["Column", "Type", "In HBase"], columns.map((c) => [c.name, c.type, c.place || "computed"]));
    parts.append(card(plural(columns.length, "column"), cells, note(kinds[kind]), suggest));
    if (regions) {
      const rows = regions.map(([start, end, server]) => [start || "(first key)", end || "(last key)", server || "(none)"]);
      parts.append(card(plural(regions.length, "region"), listing(["From", "Up to", "Server"], rows)));
    }
    parts.append(card("Definition", make("pre", {}, create)));
  });
}
