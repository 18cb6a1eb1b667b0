// @ts-check
// Logs in, and shows the view that the address names.
import { ask } from "./api.js";
import { byId, field, markCurrent, messageOf } from "./dom.js";
import { leaveExplore, showExplore } from "./explore.js";
import { showLayout } from "./layout.js";
import { here, linkTo, takeToken } from "./link.js";
import { markOpenTable, showTables } from "./tables.js";

/** Whose data the page holds. */
let holder = "";

function route() {
  const place = here();
  const view = place.view === "sql" ? "console" : !place.table ? "welcome" : place.view === "layout" ? "layout" : "explore";
  for (const id of ["welcome", "explore", "layout", "console"]) byId(id).hidden = id !== view;
  byId("table-head").hidden = view !== "explore" && view !== "layout";
  byId("table-name").textContent = (place.database === "default" ? "" : `${place.database}.`) + place.table;
  document.title = place.table ? `${place.table} · hsqld` : "hsqld";
  byId("open-rows").setAttribute("href", linkTo({ ...place, view: undefined }));
  byId("open-layout").setAttribute("href", linkTo({ ...place, view: "layout" }));
  markCurrent(byId("open-rows"), view === "explore");
  markCurrent(byId("open-layout"), view === "layout");
  markCurrent(byId("open-sql"), view === "console");
  markOpenTable();
  if (view === "explore") showExplore(place);
  else leaveExplore();
  if (view === "layout") showLayout(place);
  if (view === "console") byId("sql").focus();
}

/** @param {{user: string}} identity */
function enter({ user }) {
  if (holder && holder !== user) return location.reload();
  byId("who").textContent = holder = user;
  byId("login").hidden = true;
  byId("app").hidden = false;
  route();
  showTables();
}

/** @param {unknown} reason */
function showLogin(reason) {
  byId("app").hidden = true;
  byId("login").hidden = byId("login-error").hidden = false;
  byId("login-error").textContent = messageOf(reason);
}

async function start() {
  const token = takeToken();
  const refusal = token && (await ask("login", { token }).then(() => null, (error) => error));
  await ask("session").then(enter, () => refusal && showLogin(refusal));
}

byId("login").onsubmit = (event) => {
  event.preventDefault();
  ask("login", { user: field("user").value, password: field("password").value }).then(enter, showLogin);
  field("password").value = "";
};
byId("logout").onclick = () => ask("logout").then(() => location.replace(location.pathname), showLogin);
addEventListener("loggedout", (event) => byId("app").hidden || showLogin(/** @type {CustomEvent} */ (event).detail));
addEventListener("hashchange", () => (location.hash.includes("#token=") ? start() : byId("app").hidden || route()));
start();
