// @ts-check
// The SQL box. It runs only when its user clicks Run or presses Ctrl+Enter.
import { ask } from "./api.js";
import { byId, duration, errorBox, field, make, note, plural } from "./dom.js";
import { gridOf } from "./grid.js";
import { linkTo } from "./link.js";
import { showTables } from "./tables.js";
import { task } from "./task.js";

/** @import { Outcome } from "./api.js" */

/** Puts text in the SQL box, and does not run it. @param {string} sql */
export function edit(sql) {
  field("sql").value = sql;
  byId("sql").setAttribute("rows", String(Math.min(24, Math.max(9, sql.split("\n").length + 1))));
  byId("outcomes").replaceChildren();
  location.hash = linkTo({ view: "sql" });
}

/** @param {boolean} planOnly */
async function run(planOnly) {
  if (field("run").disabled) return;
  field("run").disabled = field("plan").disabled = true;
  byId("outcomes").replaceChildren();
  await task("run-status", "Running", async (job, signal) => {
    /** @type {{outcomes: Outcome[], earlier: number}} */
    const { outcomes, earlier } = await ask("run", { sql: field("sql").value, planOnly, job }, signal);
    if (earlier) byId("outcomes").append(note(`${plural(earlier, "earlier statement")} succeeded.`));
    byId("outcomes").append(...outcomes.map((outcome) => cardOf(outcome, planOnly)));
    if (earlier || outcomes.some((outcome) => !outcome.grid && !outcome.plan)) showTables();
  }, (job) => ask("cancel", { job }));
  field("run").disabled = field("plan").disabled = false;
}

/** @param {Outcome} outcome */
function summaryOf({ grid, affected, error }) {
  if (error) return "Failed";
  if (grid?.more) return `First ${plural(grid.rows.length, "row")} (hsqld export writes all)`;
  if (grid) return plural(grid.rows.length, "row");
  return affected === undefined ? "Done" : `${plural(affected, "row")} affected`;
}

/** @param {Outcome} outcome @param {boolean} planOnly */
function cardOf(outcome, planOnly) {
  const { grid, plan, error, warnings = [] } = outcome;
  const summary = make("b", { className: "end", hidden: planOnly }, `${summaryOf(outcome)} · ${duration(outcome.millis)}`);
  const card = make("section", { className: "card" }, make("header", { className: "bar" }, note(outcome.sql), summary), ...warnings.map(note));
  if (error) card.append(errorBox(error));
  if (grid) card.append(make("div", { className: "scroll" }, gridOf(grid.columns, grid.rows)));
  if (plan) card.append(make("details", { open: planOnly }, make("summary", {}, "Plan"), make("pre", {}, plan)));
  return card;
}

byId("run").onclick = () => run(false);
byId("plan").onclick = () => run(true);
byId("sql").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run(false);
};
