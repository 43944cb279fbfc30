// One finding in full.

const detailLines = once(() => byId("data-details").textContent.split("\n"));
const findingHref = (finding) => href("finding", { id: finding.id, target: finding.target });

function tensor(grid) {
  const rank = grid.window.length;
  const [height, width] = [1, 1, ...grid.window].slice(-2);
  const [top, left] = [0, 0, ...grid.origin].slice(-2);
  const range = (length) => Array.from({ length: Math.min(length, grid.cells.length) }, (_, position) => position);
  const wrong = new Set(grid.wrong);

  const cell = (position) =>
    wrong.has(position)
      ? h("td.wrong", null, h("span", { role: "img", "aria-label": "wrong" }, "✗ "), grid.cells[position])
      : h("td", null, grid.cells[position]);
  const planeName = (plane) => {
    const leading = [];
    for (let axis = rank - 3; axis >= 0; axis--) {
      leading.unshift(grid.origin[axis] + (plane % grid.window[axis]));
      plane = Math.floor(plane / grid.window[axis]);
    }
    return `[${leading.join(", ")}, :, :]`;
  };
  const planeTable = (plane) =>
    h("table.tensor", null,
      rank > 2 && h("caption", null, planeName(plane)),
      rank > 0 && headRow([...(rank > 1 ? [""] : []), ...range(width).map((column) => String(left + column))]),
      range(height).map((row) =>
        h("tr", null,
          rank > 1 && h("th", { scope: "row" }, String(top + row)),
          range(width).map((column) => cell((plane * height + row) * width + column)))));

  const cut = grid.window.some((size, axis) => size < grid.shape[axis]);
  const window = grid.window.map((size, axis) => `${grid.origin[axis]}:${grid.origin[axis] + size}`).join(", ");
  const notes = [`${grid.dtype} [${grid.shape.join(", ")}]`, grid.note, cut && grid.cells.length && `showing [${window}]`];
  return h("figure", null,
    h("figcaption", null, h("b", null, grid.name), " ", muted(notes.filter(Boolean).join(", "))),
    grid.cells.length
      ? h("div.planes", null, range(grid.cells.length / (height * width)).map(planeTable))
      : muted("no elements"));
}

const outcome = (seen) => [seen.text && h("p.text", null, seen.text), seen.grid && tensor(seen.grid)];
const part = (title, ...children) => h("section", null, h("h3", null, title), children);
const inputsPart = (grids) => grids.length > 0 && part("Inputs", h("div.side-by-side", null, grids.map(tensor)));

function comparisons(sides, judged) {
  const card = (side) =>
    h("div.card", null,
      h("p", null, h("b", null, targetName(side.target)), " ",
        judged && (side.admissible ? badge("conforms", "admissible") : badge("new", "not admissible"))),
      h("p", null, code(side.call || side.api)),
      outcome(side.outcome));
  return h("div.cards", null, sides.map(card));
}

function landings(updates) {
  const row = ([position, arriving]) =>
    h("tr", null, cells(
      code(position),
      [joined(arriving.map((landing) => code(`${landing.update} = ${landing.value}`)), ", "),
        arriving.length > 1 && muted(` (${arriving.length} updates)`)]));
  return h("table.fit", null, headRow(["Position", "Receives"]), [...groupBy(updates, (u) => u.position)].map(row));
}

function copyable(title, text, open) {
  const body = h("pre", { tabindex: 0 }, text);
  const details = h("details", { open }, h("summary", null, plural(text.trimEnd().split("\n").length, "line")), body);
  const status = h("span.muted", { role: "status" });
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      status.textContent = "Copied";
    } catch {
      // CI servers often show artifacts over plain HTTP or in a frame, where there is no clipboard API.
      details.open = true;
      getSelection().selectAllChildren(body);
      status.textContent = document.execCommand("copy") ? "Copied" : "Selected: press Ctrl+C to copy";
    }
  };
  const button = h("button", { type: "button", click: copy }, `Copy ${title.toLowerCase()}`);
  return h("section", null, h("div.title", null, h("h3", null, title), button, status), details);
}

function fenced(text, language = "text") {
  const longest = (text.match(/`+/g) ?? []).reduce((most, ticks) => Math.max(most, ticks.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

function asText(seen) {
  const grid = seen.grid;
  if (!grid) return seen.text;
  const nested = grid.window.reduceRight(
    (items, size) => Array.from({ length: size && items.length / size }, (_, n) => `[${items.slice(n * size, (n + 1) * size).join(", ")}]`),
    grid.cells);
  const from = grid.window.some((size, axis) => size < grid.shape[axis]) ? ` from [${grid.origin.join(", ")}]` : "";
  return `${seen.text}\n${grid.dtype} [${grid.shape.join(", ")}]${from}: ${nested[0] ?? "[]"}`.trim();
}

const reproduction = (finding) =>
  finding.reproduced
    ? `Reproduced in ${finding.reproduced} of ${finding.attempts} fresh ${finding.attempts === 1 ? "process" : "processes"}.`
    : `Unconfirmed: it did not show again in ${plural(finding.attempts, "attempt")} in a fresh process.`;

function bugReport(finding) {
  const target = targets.get(finding.target);
  const prose = (text) => text.replace(/[\\`*_[\]<>|~&$#]/g, "\\$&").replace(/\s*\n\s*/g, " ");
  const source = /^https?:\/\/[^\s<>]+$/.test(finding.source) ? `<${finding.source}>` : prose(finding.source);
  const versions = [target.name, target.python && `Python ${target.python}`, target.numpy && `NumPy ${target.numpy}`, target.platform];
  return [
    `# ${prose(`${finding.api} (${finding.mode}): ${finding.summary}`)}`,
    finding.rule && `## Rule\n\n${prose(finding.rule)}`,
    source && `Source: ${source}`,
    finding.script && `## To reproduce\n\n${fenced(finding.script, "python")}`,
    finding.verdict === "violation" && reproduction(finding),
    finding.expected && `## Expected\n\n${fenced(asText(finding.expected))}`,
    finding.actual && `## Actual\n\n${fenced(asText(finding.actual))}`,
    `## Versions\n\n${versions.filter(Boolean).map((line) => `- ${prose(line)}`).join("\n")}`,
    `Found by ${prose(run.settings)}; finding ${prose(finding.id)}.`,
  ].filter(Boolean).join("\n\n") + "\n";
}

// `row` is one of the rows of `cause`.
function findingDetail(row, cause) {
  const finding = JSON.parse(detailLines()[row.line]);
  const violation = finding.verdict === "violation";
  const others = cause.filter((other) => other !== row);
  const facts = [
    ["In full", finding.summary.length > row.summary.length && finding.summary],
    ["Whose fault", finding.recipe && "A porting recipe of scattercheck's, not an API of the framework."],
    ["Rule", finding.rule],
    ["Source", finding.source && linked(finding.source)],
    ["Call", code(finding.call)],
    ["Smallest input", !finding.inputs.length && code(finding.smallest)],
    ["Confirmation", violation && reproduction(finding)],
    ["Rare", finding.rare && `It shows by chance, so a run may miss it.${finding.tolerated ? " It does not fail this run." : ""}`],
    ["Broken reproducer", finding.script_error && `${finding.script_error}\nThat is a bug in scattercheck, whose own replay shows the fault.`],
    ["Baseline", finding.known && [finding.reason || "Listed, with no reason given.", " ", linked(finding.link)]],
    ["Same cause", others.length > 0 && joined(others.map((o) => h("a", { href: findingHref(o) }, `${o.api} (${o.mode})`)), ", ")],
    ["Link", h("a", { href: findingHref(finding) }, finding.id)],
    ["Script", finding.script && code(finding.reproducer)],
  ];
  return h("div.detail", null,
    h("dl", null, facts.filter(([, value]) => value).map(([name, value]) => [h("dt", null, name), h("dd.text", null, value)])),
    inputsPart(finding.inputs),
    h("div.halves", null,
      finding.expected && part("Expected", outcome(finding.expected)),
      finding.actual && part("Actual", outcome(finding.actual))),
    finding.landings.length > 0 && part("Where the updates land", landings(finding.landings)),
    finding.comparisons.length > 0 &&
      part(violation ? "The same input elsewhere" : "Elsewhere", comparisons(finding.comparisons, violation)),
    finding.script && copyable("Reproducer", finding.script, true),
    copyable("Bug report", bugReport(finding), false));
}
