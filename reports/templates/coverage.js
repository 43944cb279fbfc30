// What was checked: the overview, the matrix, and the tables of checks, dtypes and input classes.

const checks = block("checks")();
checks.forEach((check, position) => (check.position = position));
const dtypesBlock = block("dtypes");
const classesBlock = block("classes");

const wasJudged = (check) => check.ran;
const passed = (check) => ["conforms", "difference"].includes(check.state);
const statesIn = (group) => Object.keys(STATES).filter((state) => group.some((check) => check.state === state));
const inState = (group, state) => group.filter((check) => check.state === state).length;
const operations = unique([...checks, ...causes.flat()].map(operationOf)).sort(natural);
const apiCell = (check, ...more) =>
  h("th", { scope: "row" }, code(check.api), " ", recipeBadge(check), h("div.muted", null, [targetName(check.target), ...more].join(" · ")));
const byApi = (selected) => [...groupBy(selected, (check) => `${check.target}\n${check.api}`).values()];

const selectChecks = (filters, extraText = () => []) =>
  checks.filter((check) =>
    inScope(check, filters) &&
    (!filters.state || check.state === filters.state) &&
    matchesSearch(filters, check.api, check.operation, check.mode, targetName(check.target), extraText(check)));

const lossLines = (check) => (check.lost ?? []).map((line) => h("div", null, badge("lost", "lost"), " ", line));
const casesLeftOut = (check, outcome) => Object.values(check[outcome] ?? {}).reduce((sum, cases) => sum + cases, 0);

// The share of the pairs or the triples of choices that some checks met. Rounded down, so that 100% means all.
function covered(group, kind) {
  const sum = (field) => group.reduce((total, check) => total + (check[kind]?.[field] ?? 0), 0);
  return sum("total") > 0 ? `${Math.floor((100 * sum("met")) / sum("total"))}%` : "";
}

// What a check did not do, a sentence each.
const gapsOf = (check) => [
  ...(check.cutShort ? [`Cut short: ${check.cutShort}`] : []),
  ...Object.entries(check.unreplayed ?? {}).map(([id, reason]) => `${id} could not be replayed: ${reason}`),
  ...["skipped", "excused"].flatMap((outcome) =>
    Object.entries(check[outcome] ?? {}).map(([reason, cases]) => `${number(cases)} ${outcome}: ${reason}`)),
];

function lostSupport() {
  const lost = checks.filter((check) => check.lost);
  if (!lost.length) return null;
  const row = (check) => h("tr", null, apiCell(check, check.mode), h("td.text", null, lossLines(check)));
  return h("section.worst", null,
    h("div.title", null, h("h2", null, "Lost support"),
      h("a", { href: href("checks", { q: "lost support" }) }, `See all ${number(lost.length)}`)),
    pagedTable("table.stacked", "Lost support", ["API", "Worked in the baseline, and no longer does"], lost.slice(0, 5), row));
}

function targetsTable() {
  const row = (target) => {
    const own = checks.filter((check) => check.target === target.id);
    const apis = unique(own.filter((check) => wasJudged(check) && !check.recipe).map((check) => check.api));
    const states = statesIn(own).map((state) =>
      h("a", { href: href("checks", { target: target.id, state }) }, badge(state, `${STATES[state].word}: ${number(inState(own, state))}`)));
    return h("tr", null,
      h("th", { scope: "row", title: target.id }, target.name),
      h("td.number", { "data-label": "APIs" }, number(apis.length)),
      h("td.number", { "data-label": "Cases" }, number(own.reduce((sum, check) => sum + check.cases, 0))),
      [["skipped", "Skipped"], ["excused", "Excused"]].map(([outcome, label]) =>
        h("td.number", { "data-label": label }, number(own.reduce((sum, check) => sum + casesLeftOut(check, outcome), 0)))),
      h("td", null, joined(states, " ")));
  };
  return h("table.targets.stacked", null,
    h("thead", null, headRow(["Target", "APIs", "Cases", "Skipped", "Excused", "Checks"])), h("tbody", null, run.targets.map(row)));
}

function matrixCell(group, scope) {
  if (!group) return h("td", { title: "No API" });
  const states = statesIn(group);
  const { sign, tone } = STATES[states[0]];
  const judged = group.filter(wasJudged);
  const pairs = covered(group, "pairs");
  const label = `${scope.operation}, ${targetName(scope.target)}, ${scope.mode}: ` +
    states.map((state) => `${inState(group, state)} ${STATES[state].word}`).join(", ") + (pairs && `; ${pairs} of pairs covered`);
  return h(`td.${tone}`, null,
    h("a", { href: href("checks", scope), title: label, "aria-label": label },
      sign, judged.length > 0 && h("small", null, `${judged.filter(passed).length}/${judged.length}`), pairs && h("small", null, pairs)));
}

function matrix(selected, search) {
  if (!selected.length) return null;
  const groups = groupBy(selected, (check) => [operationOf(check), check.target, check.mode].join("\n"));
  const spans = [...groupBy(selected, (check) => check.target)].map(([target, own]) =>
    run.modes.filter((mode) => own.some((check) => check.mode === mode)).map((mode) => ({ target, mode })));
  const divided = (draw) =>
    spans.map((span) => span.map((column, position) => {
      const cell = draw(column);
      cell.classList.toggle("first", position === 0);
      return cell;
    }));
  const present = new Set(selected.map(operationOf));
  const row = (operation) =>
    h("tr", null,
      h("th", { scope: "row" }, h("a", { href: href("checks", { operation, q: search }) }, operation)),
      divided(({ target, mode }) => matrixCell(groups.get([operation, target, mode].join("\n")), { operation, target, mode, q: search })));
  return [
    h("p.legend", null, joined(Object.keys(STATES).map((state) => badge(state)), " ")),
    h("p.muted", null, "A cell shows its worst state, how many of the APIs judged passed, and the share of the pairs of choices that they covered. It is blank where there is no API."),
    scroller("Matrix", h("table.matrix", null,
      h("thead", null,
        h("tr", null, h("th.corner", { rowspan: 2, scope: "col" }, "Operation"),
          spans.map((span) => h("th.first", { colspan: span.length, scope: "colgroup" }, targetName(span[0].target)))),
        h("tr.modes", null, divided(({ mode }) => h("th", { scope: "col" }, h("span", null, mode))))),
      h("tbody", null, operations.filter((operation) => present.has(operation)).map(row)))),
  ];
}

function overviewView() {
  const grid = checks.length > 0 && h("section", null, h("h2", null, "Operations by target and mode"), matrix(checks));
  return { tally: "", content: h("div.overview", null, targetsTable(), lostSupport(), worstFindings(), grid) };
}

function matrixView(filters) {
  const selected = selectChecks(filters);
  return { tally: `${plural(selected.length, "check")}.`, content: matrix(selected, filters.q) };
}

function checksView(filters) {
  const rank = Object.keys(STATES);
  const selected = selectChecks(filters, (check) =>
    [check.note, ...check.fixed, check.fixed.length ? "fixed" : "", ...(check.lost ?? []), check.lost ? "lost support" : "", ...gapsOf(check)]);
  selected.sort((a, b) => rank.indexOf(a.state) - rank.indexOf(b.state));
  const key = (record) => [record.target, record.api, record.mode].join("\n");
  const found = groupBy(causes.flat(), key);
  const row = (check) =>
    h("tr", null, apiCell(check), cells(check.mode, badge(check.state)),
      h("td.number", { "data-label": "Cases" }, number(check.cases)),
      h("td.number", { "data-label": "Structures" }, number(check.structures)),
      [["pairs", "Pairs"], ["triples", "Triples"]].map(([kind, label]) =>
        h("td.number", { "data-label": label, title: check[kind] && `${number(check[kind].met)} of ${number(check[kind].total)}` }, covered([check], kind))),
      h("td.text", null, check.note, lossLines(check),
        (found.get(key(check)) ?? []).map((finding) => h("div", null, h("a", { href: findingHref(finding) }, finding.summary))),
        check.fixed.map((id) => h("div", null, badge("conforms", "fixed"), " ", code(id))),
        gapsOf(check).map((gap) => h("div.muted", null, gap))));
  return {
    tally: `${number(selected.length)} of ${plural(checks.length, "check")}. A check is one API in one mode on one target.`,
    content: pagedTable("table.stacked", "Checks", ["API", "Mode", "Verdict", "Cases", "Structures", "Pairs", "Triples", "Findings and notes"], selected, row),
  };
}

function dtypesView(filters) {
  const support = (check) => dtypesBlock()[check.position];
  const selected = selectChecks(filters).filter((check) => Object.keys(support(check)).length);
  const names = unique(selected.flatMap((check) => Object.keys(support(check)))).sort(natural);
  // The modes of an API share a row unless they contradict each other.
  const rows = byApi(selected).flatMap((group) => {
    const own = [];
    for (const check of group) {
      const agrees = ({ dtypes }) => Object.entries(support(check)).every(([name, has]) => (dtypes[name] ?? has) === has);
      if (!own.some(agrees)) own.push({ check, modes: [], dtypes: {} });
      const shared = own.find(agrees);
      shared.modes.push(check.mode);
      Object.assign(shared.dtypes, support(check));
    }
    return own;
  });
  const cell = (supported, name) => {
    if (supported === undefined) return h("td", { title: `${name}: not tried` });
    const { sign, tone } = STATES[supported ? "conforms" : "unsupported"];
    const label = `${name}: ${supported ? "supported" : "unsupported"}`;
    return h(`td.${tone}`, { title: label, "aria-label": label }, sign);
  };
  const row = ({ check, modes, dtypes }) =>
    h("tr", null, apiCell(check, modes.join(", ")), names.map((name) => cell(dtypes[name], name)));
  return {
    tally: `${plural(rows.length, "row")}. ✓ has a kernel, ∅ has none, blank was tried in none of the row's modes. A kernel may still have faults.`,
    content: pagedTable("table.dtypes", "Dtype support", ["API", ...names], rows, row),
  };
}

function inputsView(filters) {
  const { names, given } = classesBlock();
  const classesOf = (check) => given[check.position].map((position) => names[position]);
  const selected = selectChecks(filters).filter((check) => given[check.position].length);
  const apis = byApi(selected).filter((group) => !filters.given || group.flatMap(classesOf).includes(filters.given));
  const item = (group) => {
    const all = unique(group.flatMap(classesOf)).sort(natural);
    const families = groupBy(all, (name) => (name.includes(": ") ? name.split(": ")[0] : "other"));
    const summary = h("span.line", null, h("code.api", null, group[0].api), recipeBadge(group[0]),
      `${number(all.length)} input ${all.length === 1 ? "class" : "classes"}`, h("span.where.muted", null, targetName(group[0].target)));
    return disclosure("details", summary, () =>
      h("dl.detail", null, [...families].map(([family, members]) =>
        [h("dt", null, family), h("dd", null, members.map((name) => name.replace(`${family}: `, "")).join(", "))])));
  };
  const list = h("div.list");
  return {
    tally: `${plural(apis.length, "API")}, with the classes of input that each was given.`,
    content: [list, pager(list, apis, item)],
  };
}
