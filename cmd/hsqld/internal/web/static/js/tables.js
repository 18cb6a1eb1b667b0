// @ts-check
// The list of tables.
import { ask } from "./api.js";
import { byId, errorBox, field, make, markCurrent, note } from "./dom.js";
import { here, linkTo } from "./link.js";

/** @import { TableName } from "./api.js" */

/** @type {TableName[]} */
let tables = [];

export async function showTables() {
  try {
    tables = await ask("tables");
    render();
  } catch (error) {
    byId("tables").replaceChildren(errorBox(error), make("button", { className: "bare", onclick: showTables }, "Try again"));
  }
}

export function markOpenTable() {
  const { database, table } = here();
  for (const link of byId("tables").querySelectorAll("a")) markCurrent(link, link.hash === linkTo({ database, table }));
}

function render() {
  const sought = field("find").value.toLowerCase();
  const found = tables.filter(({ database, table }) => `${database}.${table}`.toLowerCase().includes(sought));
  const list = byId("tables");
  list.replaceChildren();
  found.forEach((name, i) => {
    if (name.database !== found[i - 1]?.database) list.append(make("h3", {}, name.database));
    list.append(make("a", { className: "entry", href: linkTo(name), title: name.table }, name.table));
  });
  if (tables.length === 0) list.append(note("This account sees no tables. Ask for a GRANT, or create one in the SQL box."));
  else if (found.length === 0) list.append(note("No table has such a name."));
  markOpenTable();
}

byId("find").oninput = render;
