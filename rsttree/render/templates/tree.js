// One tree: a row for each EDU, and branches to the left of the rows. Each node is drawn on the row of its most
// nuclear EDU, so the line from each row ends in exactly one relation, which is the row's label.
const LOW_CONFIDENCE = 50;
const LEVEL = 18; // pixels from a node to its parent, where there is room
const MIDLINE = 13; // from the top of a row to the middle of its first line

function element(tag, className, ...content) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...content.filter(Boolean)); // strings become text, never markup
  return made;
}

function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

const range = (node) => (node.children.length ? `${node.start + 1}–${node.end}` : `${node.end}`);
const isDoubtful = (node) => (node.confidence ?? 100) < LOW_CONFIDENCE;
const kindOf = (node) => (node.role === "S" ? "satellite" : node.relation === "span" ? "nucleus" : "member");

// Children come before parents. `rank` counts the satellites between a node and its root.
function readNodes({ edus, branches, heights, differences = {}, notes }) {
  const nodes = edus.map((_, edu) => ({ start: edu, end: edu + 1, head: edu, children: [], size: 1 }));
  for (const [numbers, roles, relations, confidence] of branches) {
    const children = numbers.map((number) => nodes[number]);
    const { head } = children[roles.indexOf("N")];
    const node = { start: children[0].start, end: children.at(-1).end, head, children, confidence, size: 0 };
    children.forEach((child, place) => {
      Object.assign(child, { parent: node, role: roles[place], relation: relations[place] });
      node.size += child.size;
    });
    nodes.push(node);
  }
  for (const [number, node] of nodes.entries()) {
    Object.assign(node, { height: heights[number], difference: differences[number], notes: notes[number] ?? [] });
  }
  for (const node of [...nodes].reverse()) node.rank = (node.parent?.rank ?? 0) + (node.role === "S");
  return nodes;
}

function* edusUnder(top) {
  for (const stack = [top]; stack.length; ) {
    const node = stack.pop();
    if (!node.children.length) yield node.head;
    for (const child of node.children) stack.push(child);
  }
}

class TreeView {
  constructor(data, viewer) {
    this.data = data;
    this.viewer = viewer;
    this.nodes = readNodes(data);
    this.spines = data.edus.map(() => []); // for each EDU, the nodes that it heads, smallest first
    for (const node of this.nodes) this.spines[node.head].push(node);
    this.height = this.nodes.reduce((most, node) => Math.max(most, node.height), 0);
    this.rows = this.spines.map((spine, edu) => this.makeRow(spine, edu));
    for (const edu of data.paragraphs) this.rows[edu].classList.add("opens-paragraph");
    this.branches = shape("svg", { class: "branches", width: 1, "aria-hidden": true });
  }

  // The widths of the branches, the fold button, the label, the number and the text.
  get columns() {
    const label = Math.round(13 * this.data.labelEms) + 70;
    const number = 8 * `${this.rows.length}`.length + 14;
    return `min(${(this.height + 1) * LEVEL}px, 26%) 22px min(${label}px, 27%) ${number}px minmax(0, 1fr)`;
  }

  makeRow(spine, edu) {
    const top = spine.at(-1);
    const text = element("div", "text", this.data.edus[edu], element("span", "more"));
    text.dir = "auto";
    for (const note of spine.flatMap((node) => node.notes)) text.append(element("small", "", note));
    const number = element("div", "number", `${edu + 1}`);
    number.classList.toggle("differs", spine[0].difference?.[0] === "segmentation");
    const row = element("div", "row", spine.length > 1 && this.makeButton(spine), this.makeTie(top), number, text);
    row.onmouseenter = () => this.viewer.mark(this, top.parent ?? top, top);
    row.addEventListener("focusin", row.onmouseenter);
    return row;
  }

  makeButton(spine) {
    const button = element("button", "fold");
    button.setAttribute("aria-label", `Fold or unfold EDUs ${range(spine.at(-1))}`);
    button.onclick = () => {
      const folded = spine.filter((node) => node.folded);
      this.viewer.fold(this, folded.length ? folded : [spine.at(-1)], !folded.length);
    };
    return button;
  }

  makeTie(top) {
    const { parent } = top;
    const sign = top.role !== "S" ? "≡" : parent.head < top.head ? "↑" : "↓";
    const label = element("span", "label", parent ? `${sign}\u00a0${top.relation}` : "root");
    if (parent) label.classList.add(kindOf(top));
    if (top.difference) label.classList.add("differs");
    const span = top.children.length > 0 && element("small", "", range(top));
    const doubt = parent && isDoubtful(parent) && element("span", "doubt", `${parent.confidence}%`);
    return element("div", "tie", label, " ", span, " ", doubt);
  }

  // Hide what is folded away or more than `rank` satellites from the root.
  filter(rank) {
    for (const node of [...this.nodes].reverse()) node.closed = node.folded || node.parent?.closed;
    this.spines.forEach((spine, edu) => {
      const row = this.rows[edu];
      const folded = spine.findLast((node) => node.folded);
      row.hidden = spine[0].rank > rank || Boolean(spine.at(-1).parent?.closed);
      const more = row.querySelector(".more");
      more.hidden = !folded;
      more.textContent = folded ? `+${folded.size - 1} folded` : "";
      row.querySelector(".fold")?.setAttribute("aria-expanded", !folded);
      row.querySelector(".fold")?.replaceChildren(folded ? "+" : "−");
    });
  }

  draw() {
    const ys = this.rows.map((row) => (row.hidden ? null : row.offsetTop + MIDLINE));
    const shown = this.rows.find((row) => !row.hidden);
    const left = shown.offsetLeft;
    const right = shown.querySelector(".tie").offsetLeft - 22;
    const step = Math.min(LEVEL, (right - left - 12) / Math.max(this.height, 1));
    const place = (node) => [right - step * node.height, ys[node.head]];
    const [edges, dots] = [shape("g", {}), shape("g", {})];
    for (const node of this.nodes.filter(({ head }) => ys[head] !== null)) {
      const [x, y] = place(node);
      const from = node.children.length || this.spines[node.head].length > 1 ? x : x + 16;
      if (node.parent) edges.append(this.edge(node, from, y, ...place(node.parent), step));
      const forks = node.children.some(({ head }) => head !== node.head && ys[head] !== null);
      if (forks || (node.folded && !node.parent?.closed)) dots.append(...this.dot(node, x, y, step));
    }
    this.branches.replaceChildren(edges, dots);
  }

  // Straight from a nucleus, square from a list member, and a curve with an arrowhead from a satellite.
  edge(node, x, y, parentX, parentY, step) {
    const way = Math.sign(parentY - y);
    const bend = Math.min(9, x - parentX);
    const barb = Math.min(3, Math.max(step / 3, 1.5));
    const arrow = `V${parentY - 6 * way}m${-barb} ${-5 * way}l${barb} ${5 * way}l${barb} ${-5 * way}`;
    const arc = `H${parentX + bend}Q${parentX} ${y} ${parentX} ${y + 9 * way}${arrow}`;
    const d = `M${x} ${y}${node.role === "S" ? arc : `H${parentX}V${parentY}`}`;
    return shape("path", { d, class: `edge ${kindOf(node)} ${node.difference ? "differs" : ""}` });
  }

  dot(node, cx, cy, step) {
    const r = Math.min(4, Math.max(step / 2 - 0.5, 2));
    const dot = shape("circle", { cx, cy, r: isDoubtful(node) ? r + 1.5 : r, class: "node" });
    dot.classList.toggle("doubtful", isDoubtful(node));
    dot.classList.toggle("folded", Boolean(node.folded));
    dot.classList.toggle("differs", node.difference?.[0] === "span");
    const grip = shape("circle", { cx, cy, r: Math.max(step / 2, 4), class: "grip", "data-edus": range(node) });
    grip.onmouseenter = () => this.viewer.mark(this, node, node);
    grip.onclick = () => this.viewer.fold(this, [node], !node.folded);
    return [dot, grip];
  }
}
