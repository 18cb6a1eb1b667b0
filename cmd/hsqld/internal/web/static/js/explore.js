// @ts-check
// A table's first rows, the choice of rows to keep and a column to count, and the downloads.
import { ask, send } from "./api.js";
import { byId, duration, field, make, note, plural } from "./dom.js";
import { showFrequency } from "./frequency.js";
import { gridOf } from "./grid.js";
import { go, here } from "./link.js";
import { abandon, task } from "./task.js";

/** @import { Cell, Grid } from "./api.js" */
/** @import { Place } from "./link.js" */

const noFilter = { filter: undefined, value: undefined, hex: undefined };

/** What has been asked for, so that a change of place asks only for what differs. */
const asked = { table: "", rows: "", frequency: "" };
/** @type {Grid | undefined} */
let grid;
/** @type {string[]} */
let names = [];

/** Stops what is being read, and forgets what was. */
export function leaveExplore() {
  Object.assign(asked, { table: "", rows: "", frequency: "" });
  abandon("rows-status");
  abandon("frequency-status");
}

/** @param {Place} place */
export function showExplore(place) {
  const kept = [place.database, place.table, place.filter, place.value, place.hex];
  const wanted = {
    table: JSON.stringify(kept.slice(0, 2)),
    rows: JSON.stringify([kept, place.limit]),
    frequency: JSON.stringify([kept, place.count]),
  };
  const again = wanted.rows === asked.rows && wanted.frequency === asked.frequency;
  if (wanted.table !== asked.table) names = [];
  if (again || wanted.rows !== asked.rows) loadRows(place);
  else renderRows();
  if (again || wanted.frequency !== asked.frequency) showFrequency(place);
  Object.assign(asked, wanted);
  renderChoices(place);
}

/** @param {Place} place */
function loadRows(place) {
  const hadFocus = byId("rows").contains(document.activeElement);
  grid = undefined;
  byId("records").hidden = true;
  task("rows-status", "Reading rows", async (_, signal) => {
    /** @type {Grid & {millis: number}} */
    const answer = await ask("rows", { ...place, limit: Number(place.limit ?? 0) }, signal);
    grid = answer;
    names = answer.columns.map((column) => column.name);
    byId("rows-summary").textContent = `${answer.more ? "First " : ""}${plural(answer.rows.length, "row")} · ${duration(answer.millis)}` +
      " · Click a value to keep its rows, or a column’s name to count it.";
    renderColumns(here());
    renderRows(hadFocus);
  });
}

function renderRows(focus = byId("rows").contains(document.activeElement)) {
  if (!grid) return;
  const place = here();
  const table = gridOf(grid.columns, grid.rows, {
    counted: place.count,
    filtered: place.filter,
    count: (column) => go({ count: column === place.count ? undefined : column }),
    keep: (column, cell) => go({ ...noFilter, filter: column, ...valueOf(cell) }),
  });
  const advice = place.filter ? "No row has this value. Try another, or keep all rows." : "This table has no rows yet. Add some with INSERT or hsqld import.";
  byId("rows").replaceChildren(table, ...(grid.rows.length ? [] : [note(advice)]));
  byId("records").hidden = false;
  if (focus) /** @type {HTMLElement} */ (table.querySelector("th.chosen button") ?? table.querySelector("button")).focus({ preventScroll: true });
}

/** An input cannot hold a line break, so such a value goes as hex too. @param {Cell} cell */
function valueOf(cell) {
  if (cell?.hex) return { hex: cell.hex };
  if (!cell?.text.includes("\n")) return { value: cell?.text };
  return { hex: Array.from(new TextEncoder().encode(cell.text), (byte) => byte.toString(16).padStart(2, "0")).join("") };
}

/** @param {Place} place */
function renderChoices(place) {
  renderColumns(place);
  field("test").value = place.hex !== undefined ? "hex" : place.filter && place.value === undefined ? "null" : "value";
  field("value").value = place.hex ?? place.value ?? "";
  field("limit").value = place.limit ?? "100";
  renderCondition();
}

/** @param {Place} place */
function renderColumns(place) {
  for (const [id, none, chosen] of /** @type {const} */ ([["filter", "all rows", place.filter], ["count", "nothing", place.count]])) {
    const listed = new Set(chosen ? [...names, chosen] : names);
    byId(id).replaceChildren(new Option(none, ""), ...Array.from(listed, (name) => new Option(name, name)));
    field(id).value = chosen ?? "";
  }
}

function renderCondition() {
  byId("condition").hidden = !field("filter").value;
  byId("value").hidden = field("test").value === "null";
}

function chosenFilter() {
  const [filter, test] = [field("filter").value, field("test").value];
  return filter ? { ...noFilter, filter, ...(test === "null" ? {} : { [test]: field("value").value }) } : noFilter;
}

/** @param {string} what @param {string} ending */
function download(what, ending) {
  const place = here();
  task("download-status", "Preparing the download", async (job, signal) => {
    const response = await send("download", { ...place, what, job }, signal);
    const file = await response.blob().catch(async () => {
      const { failure } = await ask("progress", { job });
      throw new Error(failure ?? "The download broke off, so nothing was saved. Try again.");
    });
    const href = URL.createObjectURL(file);
    make("a", { href, download: place.table + ending }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

byId("choices").onsubmit = (event) => {
  event.preventDefault();
  go(chosenFilter());
};
byId("filter").onchange = () => (field("filter").value ? renderCondition() : go(noFilter));
byId("test").onchange = renderCondition;
byId("clear").onclick = () => go(noFilter);
byId("count").onchange = () => go({ ...(field("value").value ? chosenFilter() : {}), count: field("count").value || undefined });
byId("limit").onchange = () => go({ limit: field("limit").value });
byId("download-rows").onclick = () => download("rows", ".csv");
byId("download-counts").onclick = () => download("counts", "-counts.csv");
byId("download-workbook").onclick = () => download("workbook", ".xlsx");
