// @ts-check
// The counts of one column: chart, table, SQL and link.
import { ask } from "./api.js";
import { drawChart, othersAreOffScale } from "./chart.js";
import { edit } from "./console.js";
import { byId, duration, make, plural } from "./dom.js";
import { gridOf } from "./grid.js";
import { abandon, task } from "./task.js";

/** @import { Frequency } from "./api.js" */
/** @import { Place } from "./link.js" */

/** @param {Place} place */
export function showFrequency(place) {
  byId("frequency").hidden = true;
  if (!place.count) return abandon("frequency-status");
  task("frequency-status", "Counting", async (job, signal) => {
    /** @type {Frequency} */
    const frequency = await ask("frequency", { ...place, job }, signal);
    if (frequency.rows === 0) return;
    render(frequency);
    scrollTo(0, 0);
  });
}

/** @param {Frequency} frequency */
function render(frequency) {
  const { others, top } = frequency;
  byId("frequency").hidden = false;
  byId("chart-title").textContent = frequency.title;
  byId("chart-summary").textContent = [
    plural(frequency.rows, "row"),
    plural(frequency.values, "value") + (others ? `, top ${top.length} shown` : ""),
    ...(othersAreOffScale(frequency) ? ["the bar of the others runs off the scale"] : []),
    duration(frequency.millis),
  ].join(" · ");
  byId("chart-sql").textContent = frequency.sql;
  byId("edit-sql").onclick = () => edit(frequency.sql);
  byId("link").setAttribute("href", location.hash);
  byId("counts").replaceChildren(tableOf(frequency));
  drawChart(frequency);
}

/** @param {Frequency} frequency */
function tableOf({ column, top, others, rows, values }) {
  const table = gridOf(
    [{ ...column, number: false }, { name: "count", number: true }, { name: "share", number: true }],
    (others ? [...top, others] : top).map(({ value, count }) =>
      [value, { text: count.toLocaleString("en") }, { text: `${((100 * count) / rows).toFixed(1)}%` }]));
  if (others) {
    const label = make("span", { className: "mark" }, plural(values - top.length, "other"));
    const last = table.rows[table.rows.length - 1];
    last.className = "others";
    last.cells[0].replaceChildren(make("div", {}, label));
  }
  return table;
}

byId("link").addEventListener("click", async (event) => {
  event.preventDefault();
  const link = byId("link");
  try {
    await navigator.clipboard.writeText(location.href);
    link.textContent = "Copied";
  } catch {
    link.textContent = "Copy it from the address bar";
  }
  setTimeout(() => (link.textContent = "Copy link"), 2000);
});
