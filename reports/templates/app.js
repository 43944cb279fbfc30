// Routing and filters. The address holds the whole state, so that any view can be linked to.

const FIELDS = {
  q: { label: "Search", type: "search" },
  framework: { label: "Framework", options: () => unique(run.targets.map((target) => target.framework)) },
  operation: { label: "Operation", options: () => unique([...operations, ...ports().map((port) => port.operation)]) },
  mode: { label: "Mode", options: () => run.modes },
  verdict: { label: "Verdict", options: () => ["violation", "difference"] },
  kind: { label: "Kind", options: () => Object.keys(run.harms) },
  state: { label: "Verdict", options: () => Object.keys(STATES), name: (state) => STATES[state]?.word },
  given: { label: "Input class", options: () => classesBlock().names.toSorted(natural) },
  from: { label: "From", options: () => unique(ports().map((port) => port.framework)) },
  to: { label: "To", options: () => unique(ports().map((port) => port.to_framework)) },
  standing: { label: "Standing", options: () => Object.keys(STANDINGS) },
  new: { label: "New only", type: "checkbox" },
  differ: { label: "Only topics that differ", type: "checkbox" },
  // These have a control only while a link has set them.
  target: { label: "Target", options: () => [...targets.keys()], name: targetName },
  confirmed: { label: "Confirmed, in a framework", type: "checkbox" },
  api: { label: "API", options: () => [] },
};

const SCOPE = ["q", "framework", "operation", "mode"];
const VIEWS = new Map(Object.entries({
  overview: { title: "Overview", draw: overviewView, fields: [] },
  findings: { title: "Findings", draw: findingsView, fields: [...SCOPE, "verdict", "kind", "new"] },
  finding: { tab: "findings", draw: findingView, fields: [] },
  matrix: { title: "Matrix", draw: matrixView, fields: SCOPE },
  checks: { title: "Checks", draw: checksView, fields: [...SCOPE, "state"] },
  behaviours: { title: "Behaviours", draw: behavioursView, fields: [...SCOPE, "differ"] },
  dtypes: { title: "Dtypes", draw: dtypesView, fields: SCOPE },
  inputs: { title: "Input classes", draw: inputsView, fields: [...SCOPE, "given"] },
  porting: { title: "Porting", draw: portingView, fields: ["q", "from", "to", "operation"] },
  claims: { title: "Claims", draw: claimsView, fields: ["q", "standing"] },
}));

function route() {
  const [, name, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  return { name: VIEWS.has(name) ? name : "overview", filters: Object.fromEntries(new URLSearchParams(query)) };
}

function control(key, value) {
  const { label, type, options, name } = FIELDS[key];
  if (type === "checkbox") return h("label.check", null, h("input", { type, name: key, value: "1", checked: !!value }), label);
  if (type === "search") return h("label.search", null, label, h("input", { type, name: key, value, autocomplete: "off" }));
  const option = (choice) => h("option", { value: choice, selected: choice === value }, name?.(choice) ?? choice);
  return h("label", null, label,
    h("select", { name: key }, new Option("all", ""), unique([...options(), value].filter(Boolean)).map(option)));
}

function draw(name, filters) {
  const { tally, content } = VIEWS.get(name).draw(filters);
  byId("tally").textContent = tally;
  byId("view").replaceChildren();
  fill(byId("view"), content);
}

function navigate() {
  const { name, filters } = route();
  const { fields, tab = name } = VIEWS.get(name);
  for (const link of byId("tabs").children) link.ariaCurrent = link.hash === href(tab) ? "page" : null;
  byId("tiles").hidden = name !== "overview";
  const form = byId("filters");
  form.hidden = !fields.length;
  form.replaceChildren();
  if (fields.length) {
    const keys = unique([...fields, ...Object.keys(FIELDS).filter((key) => filters[key])]);
    fill(form, keys.map((key) => control(key, filters[key])), h("a", { href: href(name) }, "Clear"));
  }
  draw(name, filters);
}

byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("filters").addEventListener("input", (event) => {
  const { name } = route();
  const filters = Object.fromEntries(new FormData(event.currentTarget));
  draw(name, filters);
  history.replaceState(null, "", href(name, filters));
});

addEventListener("hashchange", () => {
  navigate();
  scrollTo(0, 0);
  // The link that was followed may be gone, and the keyboard's place with it.
  if (!byId("tabs").contains(document.activeElement)) byId("view").focus({ preventScroll: true });
});

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.type === "search") return;
  event.preventDefault();
  if (byId("filters").hidden) {
    history.pushState(null, "", href("findings"));
    navigate();
  }
  byId("filters").elements.q.focus();
});

byId("theme").addEventListener("click", () => {
  const style = document.documentElement.style;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
});

fill(byId("tabs"), [...VIEWS].map(([name, { title }]) => title && h("a", { href: href(name) }, title)));
navigate();
