// @ts-check
// The column chart. Chart.js paints its labels and tooltips on a canvas, so they can only be text.
import { byId, plural } from "./dom.js";

/** @import { Frequency } from "./api.js" */

/** @type {any} */
const Chart = Reflect.get(window, "Chart");
const longestLabel = 22;
const longestTooltip = 70;

/** @type {Frequency | undefined} */
let shown;
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => shown && drawChart(shown));

/** Whether the bar of the others would flatten the rest, and so leaves the scale. @param {Frequency} frequency */
export const othersAreOffScale = ({ top, others }) => others !== null && others.count > 3 * top[0].count;

/** @param {string} text @param {number} most */
function shorten(text, most) {
  const letters = [...text.replaceAll("\n", " ")];
  return letters.slice(0, most).join("") + (letters.length > most ? "…" : "");
}

/** @param {Frequency} frequency */
export function drawChart(frequency) {
  shown = frequency;
  const { top, others } = frequency;
  const bars = others ? [...top, others] : top;
  const style = getComputedStyle(document.documentElement);
  const [accent, rest, line, quiet] = ["accent", "rest", "line", "quiet"].map((name) => style.getPropertyValue(`--${name}`));
  Chart.defaults.font.family = style.fontFamily;
  Chart.getChart(byId("chart"))?.destroy();
  new Chart(byId("chart"), {
    type: "bar",
    data: {
      labels: bars.map((bar) => (bar === others ? `others: ${bar.count.toLocaleString("en")}` : shorten(bar.label, longestLabel))),
      datasets: [{
        data: bars.map((bar) => bar.count),
        backgroundColor: bars.map((bar) => (bar === others ? rest : accent)),
        borderRadius: 4,
        maxBarThickness: 64,
      }],
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      locale: "en",
      interaction: { mode: "index", intersect: false },
      scales: {
        x: { grid: { display: false }, border: { color: line }, ticks: { color: quiet, font: { size: 11 }, autoSkip: false, maxRotation: 90 } },
        y: {
          max: othersAreOffScale(frequency) ? Math.ceil(top[0].count * 1.25) : undefined,
          grid: { color: line },
          border: { display: false },
          ticks: { color: quiet, precision: 0, maxTicksLimit: 7, includeBounds: false },
        },
      },
      plugins: {
        legend: { display: false },
        tooltip: {
          displayColors: false,
          callbacks: {
            title: (/** @type {{dataIndex: number}[]} */ [item]) => shorten(bars[item.dataIndex].label, longestTooltip),
            label: (/** @type {{raw: number}} */ item) => plural(item.raw, "row"),
          },
        },
      },
    },
  });
}
