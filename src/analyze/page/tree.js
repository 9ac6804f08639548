// Draws an alias tree from left to right. A node is level with its first child,
// so the root is in sight however tall the tree is.

const CHARACTER_WIDTH = 7.25; // Of a 12px monospaced font.
const LINE_HEIGHT = 17;
const PADDING = { x: 8, y: 4 };
const GAP = { x: 36, y: 6 };

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const sizeLabel = (location) => (location.size === null ? "" : ` ${location.size} B`);

function measure(node) {
  const labels = node.locations.map((each) => each.name + sizeLabel(each));
  if (node.kind === "root") labels.push("all memory");
  const characters = labels.reduce((most, each) => Math.max(most, each.length), 0);
  return {
    width: Math.ceil(characters * CHARACTER_WIDTH) + 2 * PADDING.x,
    height: labels.length * LINE_HEIGHT + 2 * PADDING.y,
  };
}

function drawLocation(location, position, onSelect) {
  const size = shape("tspan", { class: "size" }, sizeLabel(location));
  const text = shape("text", position, location.name, size);
  if (!location.accesses.length) {
    text.classList.add("unaccessed");
    return text;
  }
  text.setAttribute("tabindex", 0);
  text.onclick = text.onfocus = () => onSelect(location, text);
  return text;
}

function drawBox(svg, node, x, y, onSelect) {
  const size = measure(node);
  svg.append(shape("rect", { class: node.kind, x, y, rx: 4, ...size }));
  const line = (index) => ({ x: x + PADDING.x, y: y + PADDING.y + (index + 0.75) * LINE_HEIGHT });
  if (node.kind === "root") svg.append(shape("text", line(0), "all memory"));
  node.locations.forEach((each, index) => svg.append(drawLocation(each, line(index), onSelect)));
  return { right: x + size.width, bottom: y + size.height };
}

// Groups siblings into rows that fit in `room`. Most are scalars, which would
// fill a screen with a row each.
function rowsOf(children, room) {
  const isLone = (node) => !node.children.length && node.locations.length === 1;
  const rows = children.filter((each) => !isLone(each)).map((each) => [each]);
  let width = Infinity;
  for (const child of children.filter(isLone)) {
    const needed = measure(child).width + GAP.y;
    if (width + needed > room) {
      rows.push([]);
      width = 0;
    }
    rows.at(-1).push(child);
    width += needed;
  }
  return rows;
}

// Returns the lower right corner of all that it drew.
function drawSubtree(svg, node, x, y, width, onSelect) {
  const extent = drawBox(svg, node, x, y, onSelect);
  const middle = PADDING.y + LINE_HEIGHT / 2;
  const trunk = extent.right + GAP.x / 2;
  let edges = `M${extent.right} ${y + middle}H${trunk}`;
  let reached = y + middle;
  let top = y;
  for (const row of rowsOf(node.children, width - extent.right - GAP.x)) {
    // Boxes in a row hang from a rail, so that none seems to branch from another.
    const drop = row.length > 1 ? GAP.y : 0;
    const level = !drop ? top + middle : Math.max(top, y + middle);
    edges += `M${trunk} ${reached}V${level}`;
    reached = level;
    let left = trunk + GAP.x / 2;
    for (const child of row) {
      edges += drop ? `H${left + 12}v${drop}m0 ${-drop}` : `H${left}`;
      const corner = drawSubtree(svg, child, left, drop ? level + drop : top, width, onSelect);
      left = corner.right + GAP.y;
      extent.right = Math.max(extent.right, corner.right);
      extent.bottom = Math.max(extent.bottom, corner.bottom);
      if (child === row.at(-1)) top = corner.bottom + GAP.y;
    }
  }
  if (node.children.length) svg.append(shape("path", { class: node.kind, d: edges }));
  return extent;
}

// Keeps within `width` if it can. Calls onSelect with a location and its label
// when the reader picks one.
function drawTree(root, width, onSelect) {
  const svg = shape("svg", { "aria-label": "Alias tree" });
  const { right, bottom } = drawSubtree(svg, root, 1.5, 1.5, width, onSelect);
  svg.setAttribute("width", right + 2);
  svg.setAttribute("height", bottom + 14);
  return svg;
}

