// Fills the page from its data. Text from the project enters the document only
// as text nodes. What is shown follows from the address, so links and the back
// button work: #file=a.c&line=3, with &loop=N for a chosen loop, or #tree=N.

const byId = (id) => document.getElementById(id);
const { project, report, rewrites, verdicts, sources } = JSON.parse(byId("data").textContent);
const loops = report.loops.map((loop, index) => ({ ...loop, ...verdicts[index], index }));
const linesOf = new Map(sources.map((each) => [each.file, each.lines]));

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat(Infinity)) node.append(child);
  return node;
}

function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) parent.append(child);
}

const code = (text) => element("code", {}, text);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const addressOf = (state) => "#" + new URLSearchParams(state);
const loopAddress = ({ file, line = 1, index }) => addressOf({ file, line, loop: index });
const toneOf = (loop) => (loop.parallel ? "parallel" : loop.only_aliasing ? "aliasing" : "serial");
const badge = (loop) => element("span", { className: `badge ${toneOf(loop)}` }, toneOf(loop));

// A link to a place, which leaves out the file if that is `here`.
function link({ file, line, column }, here, state = {}) {
  if (!line) return file ?? "";
  const text = `${file === here ? "" : file + ":"}${line}:${column}`;
  return element("a", { href: addressOf({ file, line, ...state }) }, text);
}

function clausesOf(loop) {
  const lists = ["private", "firstprivate", "lastprivate", "threadprivate"]
    .filter((clause) => loop[clause].length)
    .map((clause) => `${clause}(${loop[clause].join(", ")})`);
  return [...lists, ...loop.reduction.map((each) => `reduction(${each.op}:${each.name})`)];
}

function reasonsOf(loop) {
  const dependences = loop.dependences.map(({ name, kind, alias }) =>
    alias ? `'${[name, alias].sort().join("' and '")}' may overlap` : `${kind} on '${name}'`);
  return [...new Set([...loop.obstacles.map((each) => each.code), ...dependences])];
}

function gistOf(loop) {
  if (loop.parallel) return code(clausesOf(loop).join(" "));
  const reasons = reasonsOf(loop);
  return reasons.slice(0, 4).join(", ") + (reasons.length > 4 ? ` and ${reasons.length - 4} more` : "");
}

// Shares, rewrites and declines.

const shareOf = ({ share, share_is_upper_bound: isBound }) =>
  share === undefined ? "" : `${isBound ? "\u2264" : ""}${(100 * share).toFixed(1)}%`;
const candidateBadge = ({ status, rewrite, reason }) =>
  element("span", { className: `badge ${status}` }, status === "declined" ? reason.code : rewrite);

const candidatesByFunction = new Map();
for (const each of rewrites.candidates) {
  const key = `${each.file}:${each.name}`;
  candidatesByFunction.set(key, [...(candidatesByFunction.get(key) ?? []), each]);
}

// The candidate that says most: the loop's own, or for an outermost loop its function's.
function candidateOf({ file, line, depth, function: name }) {
  const all = candidatesByFunction.get(`${file}:${name}`) ?? [];
  const isAtLoop = (each) => loops.some((loop) => loop.file === file && loop.line === each.line);
  const near = all.filter((each) => each.line === line || (!depth && each.line < line && !isAtLoop(each)));
  return near.findLast((each) => each.status !== "declined") ?? near[0];
}

function candidateCard(candidate) {
  const { status, rewrite, reason, benefit = {}, file } = candidate;
  const gains = Object.entries(benefit).filter(([, count]) => count)
    .map(([key, count]) => `${key.replaceAll("_", " ")}: ${count}`);
  const words = { rewritten: "can be rewritten", current: "is rewritten", stale: "is stale" };
  const text = reason
    ? [`${rewrite}: ${reason.message}`, reason.advice ? `; ${reason.advice} ` : " ", link(reason, file)]
    : `${words[status]} (${gains.join(", ")})`;
  return element("div", { className: `card ${status}` }, candidateBadge(candidate), ` ${shareOf(candidate)} `, text);
}

function hotspotItem(spot) {
  const findings = spot.findings.map(({ message, code }) => ` \u2013 ${message}${code && ` [${code}]`}`);
  return element("li", {}, element("b", {}, shareOf(spot)), code(spot.name), " ", link(spot), findings);
}

// The loop table.

function rowOf(loop) {
  const name = (...text) => element("span", { className: "name" }, text);
  const place = element("a", { href: loopAddress(loop) }, `${loop.file}:${loop.line ?? ""}`);
  const nesting = element("span", { className: "nesting" }, "\u00b7\u00a0".repeat(loop.depth));
  const candidate = candidateOf(loop);
  const cells = [name(place), name(nesting, loop.function), shareOf(loop),
    candidate ? candidateBadge(candidate) : "", badge(loop), gistOf(loop)];
  const onclick = () => (location.hash = loopAddress(loop));
  return element("tr", { onclick }, cells.map((each) => element("td", {}, each)));
}

const rows = loops.map(rowOf);
const searchTexts = loops.map((loop) =>
  [`${loop.file}:${loop.line}`, loop.function, toneOf(loop), ...clausesOf(loop), ...reasonsOf(loop)]
    .join(" ").toLowerCase());

function filterRows() {
  const words = byId("filter").value.toLowerCase().split(/\s+/);
  const wanted = byId("verdict").value;
  for (const loop of loops) {
    const fits = !wanted || wanted === toneOf(loop) || (wanted === "serial" && !loop.parallel);
    rows[loop.index].hidden = !fits || !words.every((word) => searchTexts[loop.index].includes(word));
  }
  byId("shown").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
}

// The annotated source.

function describeDependence(loop, { name, kind, distance, certain, alias, earlier, later }) {
  const access = (at, writes) => [
    writes ? "the write to " : "the read of ", code(at.location),
    at.callee ? [" in ", code(at.callee)] : [],
    at.file ? [" at ", link(at, loop.file, { loop: loop.index })] : [],
  ];
  return [
    `${certain ? "certain" : "possible"} ${kind} dependence on `, code(name),
    alias ? [" if it overlaps ", code(alias)] : [],
    distance === null ? [] : ` at distance ${distance}`,
    ": from ", access(earlier, kind !== "anti"), " to ", access(later, kind !== "flow"),
  ];
}

function cardOf(loop) {
  const items = [
    ...loop.remarks,
    ...loop.obstacles.map((each) => [each.message, " ", link(each, loop.file, { loop: loop.index })]),
    ...loop.dependences.map((each) => describeDependence(loop, each)),
    ...(loop.parallel || !clausesOf(loop).length ? [] : [["no obstacle: ", code(clausesOf(loop).join(" "))]]),
    ...loop.induction.map(({ name, step }) =>
      [code(name), " is an induction", step === null ? "" : ` with step ${step}`]),
    ...loop.notes,
  ];
  const gist = loop.directive ? code(loop.directive) : gistOf(loop);
  return element("details", { className: `card ${toneOf(loop)}`, id: `loop-${loop.index}` },
    element("summary", {}, badge(loop), " ", gist),
    element("ul", {}, items.map((each) => element("li", {}, each))));
}

let drawnFile;

function drawSource(file) {
  drawnFile = byId("files").value = file;
  const lines = (linesOf.get(file) ?? []).map((text, index) => [
    element("div", { className: "line", id: `line-${index + 1}` },
      element("a", { href: addressOf({ file, line: index + 1 }) }, `${index + 1}`),
      element("span", {}, text)),
  ]);
  for (const each of rewrites.candidates) if (each.file === file) lines[each.line - 1]?.push(candidateCard(each));
  for (const loop of loops) if (loop.file === file) lines[loop.line - 1]?.push(cardOf(loop));
  fill(byId("source"), lines.length ? lines.flat() : [element("p", { className: "empty" }, "No source to show.")]);
}

function mark(className, nodes) {
  for (const each of document.querySelectorAll(`.${className}`)) each.classList.remove(className);
  for (const each of nodes) each?.classList.add(className);
}

function showSource(file, line, loop) {
  if (file !== drawnFile) drawSource(file);
  const accesses = loop?.dependences.flatMap((each) => [each.earlier, each.later]) ?? [];
  const reasons = [...accesses, ...(loop?.obstacles ?? [])].filter((each) => each.file === file);
  mark("conflict", reasons.map((each) => byId(`line-${each.line}`)));
  mark("chosen", [byId(`line-${line}`), rows[loop?.index]]);
  if (loop?.file === file) byId(`loop-${loop.index}`)?.setAttribute("open", "");
  rows[loop?.index]?.scrollIntoView({ block: "nearest" });
  byId(`line-${line || 1}`)?.scrollIntoView();

  const before = report.functions.findLastIndex((each) => each.file === file && each.line <= line);
  const nearest = before >= 0 ? before : report.functions.findIndex((each) => each.file === file);
  byId("source-tab").href = addressOf({ file, line });
  byId("tree-tab").href = addressOf({ tree: Math.max(nearest, 0) });
}

// The alias tree.

function showTree(index) {
  const { file, line = 1, alias_tree: tree } = report.functions[index];
  const listAccesses = ({ name, accesses }, label) => {
    mark("chosen", [label]);
    const links = accesses.flatMap((each) => [" ", link({ file, ...each }, file)]);
    fill(byId("accesses"), [code(name), " is accessed at", ...links]);
    byId("accesses").hidden = false;
  };
  const width = byId("tree").clientWidth - 44; // Less padding and a scroll bar.
  fill(byId("picture"), [drawTree(tree, width, listAccesses)]);
  byId("accesses").hidden = true;
  byId("functions").value = index;
  byId("source-tab").href = addressOf({ file, line });
  byId("tree-tab").href = addressOf({ tree: index });
}

function show() {
  const state = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const isTree = Object.hasOwn(report.functions, state.tree);
  byId("source").hidden = byId("files").hidden = isTree;
  byId("tree").hidden = byId("functions").hidden = !isTree;
  byId("source-tab").ariaCurrent = !isTree;
  byId("tree-tab").ariaCurrent = isTree;
  if (isTree) return showTree(state.tree);
  const file = state.file ?? loops[0]?.file ?? sources[0]?.file ?? "";
  showSource(file, Number(state.line) || 0, loops[Number(state.loop)]);
}

function start() {
  document.title = `${project} \u2013 hone analyze`;
  byId("project").textContent = project;
  const parallel = loops.filter((each) => each.parallel).length;
  const aliasing = loops.filter((each) => each.only_aliasing).length;
  byId("summary").textContent =
    `${counted(loops.length, "loop")}: ${parallel} parallel, ${loops.length - parallel} serial` +
    (aliasing ? ` (${aliasing} only by possible aliasing)` : "");

  const [heading, list] = byId("errors").children;
  byId("errors").hidden = !report.errors.length;
  heading.textContent = `${counted(report.errors.length, "error")}; loops may be missing`;
  fill(list, report.errors.map((each) => element("li", {}, link(each), " ", each.message)));

  byId("hotspots").hidden = !rewrites.hotspots;
  fill(byId("hotspots").lastChild, (rewrites.hotspots ?? []).map(hotspotItem));
  byId("loops").classList.toggle("untimed", !rewrites.hotspots);

  fill(byId("rows"), rows);
  fill(byId("files"), sources.map(({ file }) => new Option(file, file)));
  fill(byId("functions"), report.functions.map((each, index) =>
    new Option(`${each.name} (${each.file})`, index)));
  byId("tree-tab").hidden = !report.functions.length;
  byId("filter").oninput = byId("verdict").oninput = filterRows;
  byId("files").onchange = ({ target }) => (location.hash = addressOf({ file: target.value }));
  byId("functions").onchange = ({ target }) => (location.hash = addressOf({ tree: target.value }));
  window.onhashchange = show;
  filterRows();
  show();
}

start();
