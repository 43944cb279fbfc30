// The embedded data, and the pieces that every view is built from.

const byId = (id) => document.getElementById(id);

function once(make) {
  let value;
  return () => (value ??= make());
}

const block = (name) => once(() => JSON.parse(byId(`data-${name}`).textContent));
const run = block("run")();
const targets = new Map(run.targets.map((target) => [target.id, target]));
const targetName = (id) => targets.get(id)?.name ?? id;

// Children are appended as nodes or as text, never parsed, so markup in the data stays text.
function h(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length) element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") element.addEventListener(key, value);
    else if (value || value === 0) element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

const unique = (items) => [...new Set(items)];
const number = (value) => value.toLocaleString("en");
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const natural = new Intl.Collator("en", { numeric: true }).compare;
const code = (text) => text && h("code", null, text);
const muted = (...children) => h("span.muted", null, children);
const joined = (items, separator) => items.map((item, position) => [position > 0 && separator, item]);

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    const name = key(item);
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name).push(item);
  }
  return groups;
}

function href(view, filters = {}) {
  const query = String(new URLSearchParams(Object.entries(filters).filter(([, value]) => value)));
  return `#${view}${query && "?"}${query}`;
}

// Only web addresses become links.
function linked(text) {
  return text
    .split(/(https?:\/\/[^\s<>"]*[^\s<>".,;)])/)
    .map((part, position) => (position % 2 ? h("a", { href: part, rel: "noreferrer" }, part) : part));
}

// Each state has a sign and a word as well as a colour. Worst first.
const STATES = {
  error: { sign: "!", word: "error", tone: "bad" },
  new: { sign: "✗", word: run.baseline ? "new violation" : "violation", tone: "bad" },
  lost: { sign: "↓", word: "lost support", tone: "bad" },
  known: { sign: "●", word: "known violation", tone: "warn" },
  unconfirmed: { sign: "?", word: "unconfirmed", tone: "warn" },
  rare: { sign: "~", word: "rare", tone: "warn" },
  inconclusive: { sign: "◐", word: "inconclusive", tone: "idle" },
  unrun: { sign: "…", word: "not run", tone: "idle" },
  difference: { sign: "≠", word: "difference", tone: "info" },
  conforms: { sign: "✓", word: "conforms", tone: "good" },
  unsupported: { sign: "∅", word: "unsupported", tone: "idle" },
};

const badge = (state, word = STATES[state].word) =>
  h(`span.badge.${STATES[state].tone}`, null, `${STATES[state].sign} ${word}`);
const recipeBadge = (record) => record.recipe && h("span.badge.idle", null, "scattercheck's recipe");
const operationOf = (record) => (record.recipe ? "porting recipes" : record.operation || "other");

function matchesSearch(filters, ...texts) {
  if (!filters.q) return true;
  const haystack = texts.flat().join(" ").toLowerCase();
  return filters.q.toLowerCase().split(/\s+/).every((word) => haystack.includes(word));
}

// The filters that apply to anything that belongs to a check.
function inScope(record, filters) {
  return (
    (!filters.framework || targets.get(record.target).framework === filters.framework) &&
    (!filters.operation || operationOf(record) === filters.operation) &&
    ["target", "api", "mode"].every((key) => !filters[key] || record[key] === filters[key])
  );
}

const scroller = (label, ...children) => h("div.scroll", { tabindex: 0, role: "group", "aria-label": label }, children);
const headRow = (titles) => h("tr", null, titles.map((title) => h("th", { scope: "col" }, title)));
const cells = (...contents) => contents.map((content) => h("td", null, content));

// Fills a container a page at a time, so that a view of thousands of rows opens at once.
function pager(container, items, draw) {
  const size = 100;
  let shown = 0;
  const button = h("button.more", { type: "button" });
  const more = () => {
    const page = items.slice(shown, (shown += size)).map(draw);
    fill(container, page);
    button.textContent = `Show more (${number(items.length - shown)} left)`;
    button.hidden = shown >= items.length;
    return page[0];
  };
  button.addEventListener("click", () => {
    const first = more();
    first.tabIndex = -1;
    first.focus();
  });
  more();
  return button;
}

function pagedTable(tag, label, titles, items, draw) {
  if (!items.length) return null;
  const body = h("tbody");
  const button = pager(body, items, draw);
  return [scroller(label, h(tag, null, h("thead", null, headRow(titles)), body)), button];
}

// A disclosure whose content is drawn when it is first opened.
function disclosure(tag, summary, draw) {
  const details = h(tag, null, h("summary", null, summary));
  details.addEventListener("toggle", () => fill(details, draw()), { once: true });
  return details;
}
