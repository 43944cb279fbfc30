// For someone porting a model: behaviour profiles, the porting table and published claims.

const behaviours = block("behaviours");
const ports = block("ports");
const claims = block("claims");

function observedGroup([observed, group]) {
  const open = unique(group.filter((behaviour) => !behaviour.documented).map((behaviour) => behaviour.api)).length;
  const apis = unique(group.map((behaviour) => behaviour.api)).length;
  const standing = open === 0 ? "documented" : open === apis ? "not documented" : `${open} not documented`;
  const example = (b) =>
    h("li", null, code(b.api), " ", muted(`${b.mode}, ${b.documented ? "documented" : "not documented"}`),
      b.smallest && h("div.muted", null, code(b.call), " with ", code(b.smallest)),
      b.actual && h("div.muted", null, "gives ", code(b.actual)));
  return disclosure("details", [h("b", null, observed), " ", muted(`${plural(apis, "API")}, ${standing}`)],
    () => h("ul", null, group.map(example)));
}

function behavioursView(filters) {
  const selected = behaviours().filter((b) => inScope(b, filters) && matchesSearch(filters, b.api, b.operation, b.topic, b.observed));
  const columns = run.targets.filter((target) => selected.some((b) => b.target === target.id));
  const differs = (group) => group.some((b) => b.observed !== group[0].observed);
  const topics = [...groupBy(selected, (b) => `${operationOf(b)}\n${b.topic}`)]
    .sort(([a], [b]) => natural(a, b))
    .map(([, group]) => group)
    .filter((group) => !filters.differ || differs(group));
  const row = (group) =>
    h("tr", null,
      h("th", { scope: "row" }, group[0].topic, " ", differs(group) && badge("difference", "differs")),
      columns.map((target) =>
        h("td", { "data-label": target.name },
          [...groupBy(group.filter((b) => b.target === target.id), (b) => b.observed)].map(observedGroup))));
  const section = ([operation, own]) =>
    h("section", null, h("h2", null, operation),
      pagedTable("table.stacked.even", operation, ["Topic", ...columns.map((target) => target.name)], own, row));
  return {
    tally: `${plural(topics.length, "topic")}: what the APIs were seen to do in the corners where frameworks part ways.`,
    content: [...groupBy(topics, (group) => operationOf(group[0]))].map(section),
  };
}

function portingView(filters) {
  const selected = ports().filter((port) =>
    (!filters.from || port.framework === filters.from) &&
    (!filters.to || port.to_framework === filters.to) &&
    (!filters.operation || port.operation === filters.operation) &&
    matchesSearch(filters, port.api, port.to_api, port.operation, port.call, port.to_call));
  const row = (port) =>
    h("tr", null,
      h("td", null, h("b", null, port.api), h("div.text", null, code(port.call))),
      h("td", null, muted(`in ${port.to_framework}: `), h("b", null, port.to_api), " ", recipeBadge(port), h("div.text", null, code(port.to_call))),
      h("td", null, port.differences.length + port.false_friends.length > 0 && h("ul", null,
        port.differences.map((text) => h("li", null, text)),
        port.false_friends.map((text) => h("li", null, h("b", null, "False friend: "), text)))));
  return {
    tally: `${number(selected.length)} of ${plural(ports().length, "route")}.`,
    content: pagedTable("table.stacked.even", "Porting table", ["From", "To", "Where they differ"], selected, row),
  };
}

const STANDINGS = { contradicted: "new", holds: "conforms", untestable: "unsupported" };

function claimsView(filters) {
  const selected = Object.keys(STANDINGS)
    .filter((standing) => !filters.standing || standing === filters.standing)
    .flatMap((standing) => claims().filter((claim) => claim.standing === standing))
    .filter((claim) => matchesSearch(filters, claim.id, claim.statement, claim.source, claim.note));
  const item = (claim) =>
    disclosure("details",
      [h("span.line", null, badge(STANDINGS[claim.standing], claim.standing),
        claim.standing === "holds" && muted(`in ${plural(claim.cases, "case")}`), h("span.where.muted", null, claim.about)),
        h("span.what", null, claim.statement)],
      () => h("div.detail", null,
        h("p", null, "Source: ", linked(claim.source)),
        claim.note && h("p.text", null, claim.note),
        inputsPart(claim.inputs),
        claim.sides.length > 0 && part("What each side did", comparisons(claim.sides, false))));
  const list = h("div.list");
  return {
    tally: claims().length ? `${number(selected.length)} of ${plural(claims().length, "published claim")}.` : "This run tested no claims.",
    content: [list, pager(list, selected, item)],
  };
}
