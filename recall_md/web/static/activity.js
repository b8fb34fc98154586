// Messages by day, and tokens by model.

import { get, link } from "./api.js";
import { compact, count, empty, h, heading } from "./dom.js";
import { project, whyNoHistory } from "./project.js";

const PERIODS = { 7: "Week", 30: "Month", 90: "Quarter", 365: "Year", all: "All time" };
const DAY = 24 * 3600 * 1000;
const MOST_BARS = 366;
const KINDS = { input: "Input", output: "Output", cache_creation: "Cache written", cache_read: "Cache read" };

export async function activity(state) {
  const days = Object.hasOwn(PERIODS, state.days) ? state.days : "30";
  const { data } = await get("/sessions/stats", days === "all" ? { all: true } : { days });
  const top = heading("Activity", "Counted from the sessions on this machine.",
    h("div.tabs", Object.entries(PERIODS).map(([n, label]) =>
      h("a", { href: link("activity", { days: n }), "aria-current": n === days }, label))));
  if (!data.session_count) {
    return [top, project.has_history && days !== "all"
      ? empty(`No sessions in the past ${days} days`, "The ones that are kept are older.", null, ["See all time", link("activity", { days: "all" })])
      : whyNoHistory("No sessions yet")];
  }
  const totals = { Sessions: data.session_count, Messages: data.total_messages,
    "Input tokens": data.total_input_tokens, "Output tokens": data.total_output_tokens };
  const effect = { "Rules delivered": data.rules_delivered, "Calls stopped": data.calls_stopped,
    "Turns sent back": data.turns_sent_back, "Said again": data.said_again };
  const span = days === "all" ? Math.max(7, Math.ceil((Date.now() - new Date(data.earliest_session)) / DAY)) : Number(days);
  const daysInABar = Math.ceil((span + 1) / MOST_BARS);
  return [
    top,
    tiles(totals),
    h("h3", daysInABar === 1 ? "Messages by day" : `Messages, ${daysInABar} days to a bar`),
    chart(joined(calendar(data.by_day, span), daysInABar)),
    h("h3", "What the rules have done"), tiles(effect),
    data.by_model.length && [h("h3", "Tokens by model"), models(data.by_model)],
  ];
}

const tiles = (figures) =>
  h("div.tiles", Object.entries(figures).map(([label, n]) => h("div.card.padded.tile", h("p", label), h("strong", compact(n)))));

function joined(days, size) {
  const bars = [];
  for (let start = 0; start < days.length; start += size) {
    const some = days.slice(start, start + size);
    const sum = (key) => some.reduce((total, row) => total + row[key], 0);
    bars.push({ ...some[0], until: some.at(-1).day, sessions: sum("sessions"), messages: sum("messages") });
  }
  return bars;
}

/** Every day of the period, the idle ones too. */
function calendar(active, days) {
  const byDay = new Map(active.map((row) => [row.day, row]));
  return Array.from({ length: days + 1 }, (_, n) => {
    const date = new Date();
    date.setDate(date.getDate() - days + n);
    const day = [date.getFullYear(), date.getMonth() + 1, date.getDate()].map((part) => String(part).padStart(2, "0")).join("-");
    const label = date.toLocaleDateString(undefined, { month: "short", day: "numeric", year: days > 300 ? "numeric" : undefined });
    return { day, label, sessions: 0, messages: 0, ...byDay.get(day) };
  });
}

function chart(days) {
  const most = Math.max(2, ...days.map((row) => row.messages));
  const step = 2 * 10 ** Math.max(0, Math.floor(Math.log10(most / 2)));
  const top = Math.ceil(most / step) * step;
  const bar = ({ day, until, label, sessions, messages }) => {
    const title = `${label}: ${count(sessions, "session")}, ${count(messages, "message")}`;
    return h("a", { href: sessions > 0 && link("sessions", { since: day, until }), title },
      h("div", { style: { height: `${(100 * messages) / top}%` } }));
  };
  return h("div.card.padded.chart",
    h("div.scale", [top, top / 2, 0].map((n) => h("span", compact(n)))),
    h(days.length > 100 ? "div.bars.dense" : "div.bars", days.map(bar)),
    h("div.axis", [0, days.length >> 1, -1].map((n) => h("span", days.at(n).label))));
}

/** Each kind has its own scale: cache reads would flatten the rest. */
function models(rows) {
  const cell = (row, kind) => {
    const tokens = (other) => other[`${kind}_tokens`];
    const width = `${(100 * tokens(row)) / Math.max(1, ...rows.map(tokens))}%`;
    return h("td", { title: count(tokens(row), "token") }, compact(tokens(row)), h("div.track", h("div", { style: { width } })));
  };
  return h("div.card.padded", h("table.figures",
    h("thead", h("tr", ["Model", ...Object.values(KINDS)].map((label) => h("th", label)))),
    h("tbody", rows.toSorted((a, b) => b.output_tokens - a.output_tokens).map((row) =>
      h("tr", h("td", row.model), Object.keys(KINDS).map((kind) => cell(row, kind)))))));
}
