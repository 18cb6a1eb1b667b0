// @ts-check
// Tables of values, in which NULL, empty text and bytes each look different.
import { make, plural } from "./dom.js";

/** @import { Cell, Column } from "./api.js" */

/** @param {Cell} cell @param {Column} column @returns {(Node | string)[]} */
function content(cell, column) {
  if (cell === null) return [make("span", { className: "mark null" }, "NULL")];
  if (cell.text === "") return [make("span", { className: "mark" }, "empty")];
  const text = cell.hex || column.binary ? make("span", { className: "bytes" }, cell.text) : cell.text;
  return cell.bytes ? [make("span", { className: "mark" }, `start of ${plural(cell.bytes, "byte")}`), " ", text] : [text];
}

/**
 * @typedef {object} Actions
 * @property {(column: string) => void} count
 * @property {(column: string, cell: Cell) => void} keep
 * @property {string} [counted]
 * @property {string} [filtered]
 */

/** @param {Column[]} columns @param {Cell[][]} rows @param {Actions} [actions] make names and values clickable */
export function gridOf(columns, rows, actions) {
  /** @param {Column} column @param {string} [chosen] */
  const classOf = (column, chosen) => `${column.number ? "number" : ""} ${column.name === chosen ? "chosen" : ""}`.trim();

  const names = columns.map((column) => make("th", { scope: "col", className: classOf(column, actions?.counted) },
    actions
      ? make("button", { tabIndex: -1, title: `Count the values of ${column.name}`, onclick: () => actions.count(column.name) }, column.name)
      : make("div", {}, column.name)));

  /** @param {Cell} cell @param {Column} column */
  const valueOf = (cell, column) => make("td", { className: classOf(column, actions?.filtered) },
    actions && !cell?.bytes
      ? make("button", { tabIndex: -1, title: cell?.text.slice(0, 500) ?? "", onclick: () => actions.keep(column.name, cell) }, ...content(cell, column))
      : make("div", actions ? { tabIndex: -1 } : {}, ...content(cell, column)));

  const table = make("table", {}, make("thead", {}, make("tr", {}, ...names)),
    make("tbody", {}, ...rows.map((row) => make("tr", {}, ...row.map((cell, i) => valueOf(cell, columns[i]))))));
  if (actions) moveByArrows(table);
  return table;
}

/** @param {string[]} names @param {string[][]} rows */
export const textGridOf = (names, rows) =>
  gridOf(names.map((name) => ({ name })), rows.map((row) => row.map((text) => ({ text }))));

/** @type {Record<string, [number, number]>} */
const arrows = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** Makes the whole table one stop for Tab. @param {HTMLTableElement} table */
function moveByArrows(table) {
  let stop = /** @type {HTMLElement} */ (table.querySelector("button"));
  stop.tabIndex = 0;
  table.addEventListener("focusin", (event) => {
    stop.tabIndex = -1;
    stop = /** @type {HTMLElement} */ (event.target);
    stop.tabIndex = 0;
  });
  table.addEventListener("keydown", (event) => {
    const [cell, row, step] = [stop.closest("td, th"), stop.closest("tr"), arrows[event.key]];
    if (!(cell instanceof HTMLTableCellElement) || !row || !step || event.altKey) return;
    event.preventDefault();
    const next = table.rows[row.rowIndex + step[0]]?.cells[cell.cellIndex + step[1]]?.firstElementChild;
    if (next instanceof HTMLElement) next.focus();
  });
}
