// The list of causes, and the page of a single finding.

// Worst first. A cause is a list of rows, and a row's `line` is its place among the details.
const causes = block("causes")();
causes.flat().forEach((row, line) => (row.line = line));

function causeItem(cause, row = cause[0]) {
  const aliases = unique(cause.map((other) => other.api)).length - 1;
  const modes = unique([row, ...cause].map((other) => other.mode)).join(", ");
  const summary = [
    h("span.line", null,
      badge(row.status), row.verdict === "violation" && h("b.kind", null, row.kind), h("code.api", null, row.api),
      aliases > 0 && muted(`+${plural(aliases, "API")}`), recipeBadge(row),
      h("span.where.muted", null, `${targetName(row.target)} · ${modes}`)),
    h("span.what", null, row.summary),
  ];
  return disclosure("details.finding", summary, () => findingDetail(row, cause));
}

function rowMatches(row, filters) {
  return (
    inScope(row, filters) &&
    (!filters.verdict || row.verdict === filters.verdict) &&
    (!filters.kind || row.kind === filters.kind || run.harms[row.kind] === filters.kind) &&
    (!filters.new || row.status === "new") &&
    (!filters.confirmed || (["new", "known"].includes(row.status) && !row.recipe)) &&
    matchesSearch(filters, row.id, row.api, row.summary, row.operation, row.kind, row.mode, targetName(row.target))
  );
}

function findingsView(filters) {
  const shown = causes.map((cause) => [cause, cause.find((row) => rowMatches(row, filters))]).filter(([, row]) => row);
  const list = h("div.list");
  return {
    tally: `${number(shown.length)} of ${plural(causes.length, "finding")}, one for each cause, worst first.`,
    content: [list, pager(list, shown, ([cause, row]) => causeItem(cause, row))],
  };
}

// An id is shared by the versions of a framework, so without a target there may be several.
function findingView(filters) {
  const items = causes.flatMap((cause) =>
    cause.filter((row) => row.id === filters.id && inScope(row, filters)).map((row) => causeItem(cause, row)));
  for (const item of items) item.open = true;
  return {
    tally: items.length ? "" : `This report has no finding ${filters.id ?? ""}.`,
    content: [h("p", null, h("a", { href: href("findings") }, "All findings")), h("div.list", null, items)],
  };
}

function worstFindings() {
  const violations = causes.filter(([row]) => row.verdict === "violation");
  if (!violations.length) return null;
  // One from each target in turn, so that the first in the alphabet does not fill the list.
  const turn = new Map();
  const tiers = groupBy(violations, ([row]) => `${row.status} ${row.recipe} ${run.harms[row.kind]}`);
  const worst = [...tiers.values()].flatMap((tier) => {
    for (const same of groupBy(tier, ([row]) => row.target).values()) same.forEach((cause, n) => turn.set(cause, n));
    return tier.sort((a, b) => turn.get(a) - turn.get(b));
  });
  return h("section.worst", null,
    h("div.title", null, h("h2", null, "Worst first"),
      h("a", { href: href("findings", { verdict: "violation" }) }, `See all ${number(violations.length)}`)),
    h("div.list", null, worst.slice(0, 5).map((cause) => causeItem(cause))));
}
