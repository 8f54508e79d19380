// One tree or two abreast, with the slider, the folding and the status line that they share.
const HINT = "Point at a row or a node to see what it relates. Click a node or − to fold it to its most nuclear EDU.";

class Viewer {
  constructor(home, sides) {
    home.replaceChildren(document.querySelector("#viewer").content.cloneNode(true));
    this.find = (selector) => home.querySelector(selector);
    this.trees = sides.map((data) => new TreeView(data, this));
    this.marked = [];
    this.fillSheet();
    this.fillTools();
    this.unmark();
    this.update();
    new ResizeObserver(() => this.sheet.isConnected && this.trees.forEach((tree) => tree.draw())).observe(this.sheet);
  }

  // A block is a stretch of text that both trees cut out. It holds one cell of rows for each tree.
  fillSheet() {
    this.sheet = this.find(".sheet");
    this.sheet.classList.toggle("pair", this.trees.length > 1);
    this.sheet.onmouseleave = () => this.unmark();
    const blocks = [];
    const cell = () => element("div", "cell");
    this.trees.forEach((tree, side) => {
      this.sheet.style.setProperty(`--side-${side}`, tree.columns);
      tree.rows.forEach((row, edu) => {
        const block = tree.data.blocks?.[edu] ?? 0;
        blocks[block] ??= this.sheet.appendChild(element("div", "block", ...this.trees.map(cell)));
        blocks[block].children[side].append(row);
      });
      this.sheet.append(tree.branches);
    });
  }

  fillTools() {
    const nodes = this.trees.flatMap((tree) => tree.nodes);
    this.slider = this.find("input");
    this.slider.max = nodes.reduce((most, node) => Math.max(most, node.rank), 0);
    this.slider.value = this.slider.max;
    this.slider.oninput = () => this.update();
    this.find(".unfold").onclick = () => {
      for (const node of nodes) node.folded = false;
      this.update();
    };
    this.find(".key .doubt").hidden = !nodes.some(isDoubtful);
    for (const color of [".satellite", ".member"]) this.find(`.key ${color}`).hidden = this.trees.length > 1;
    this.find(".key .differs").hidden = this.trees.length < 2;
    for (const { data, nodes } of this.trees.filter((tree) => tree.data.differences)) {
      const summary = `${Object.keys(data.differences).length} of ${nodes.length} nodes differ`;
      this.find(".titles").append(element("div", "", data.title, " ", element("span", "", summary)));
    }
  }

  update() {
    for (const tree of this.trees) tree.filter(Number(this.slider.value));
    for (const tree of this.trees) tree.draw();
    const counts = this.trees.map(({ rows }) => `${rows.filter((row) => !row.hidden).length} of ${rows.length}`);
    this.find("output").textContent = `${counts.join(" and ")} EDUs`;
  }

  // Fold or unfold nodes with one head, and their twins, while the head's row stays where it is on the screen.
  fold(tree, nodes, folded) {
    const row = tree.rows[nodes[0].head];
    const before = row.getBoundingClientRect().top;
    for (const node of [...nodes, ...this.twins(tree, nodes)]) node.folded = folded;
    this.update();
    scrollBy(0, row.getBoundingClientRect().top - before);
  }

  // The other tree's nodes over the same text.
  twins(tree, nodes) {
    const other = this.trees.find((other) => other !== tree);
    if (!other) return [];
    const isShared = (node) => node.children.length && node.difference?.[0] !== "span";
    const extent = ({ data: { blocks } }, node) => `${blocks[node.start]}:${blocks[node.end - 1]}`;
    const extents = new Set(nodes.filter(isShared).map((node) => extent(tree, node)));
    return other.nodes.filter((node) => isShared(node) && extents.has(extent(other, node)));
  }

  unmark() {
    for (const row of this.marked.splice(0)) row.classList.remove("is-nucleus", "is-satellite");
    this.find(".status").replaceChildren(HINT);
  }

  // Shade the children of `node` and describe them. `subject` is the node itself or the child that is pointed at.
  mark(tree, node, subject) {
    this.unmark();
    const parts = [];
    const isSatellite = subject !== node && subject.role === "S";
    const children = node.children.filter((child) => !isSatellite || child === subject || child.role === "N");
    for (const child of children) {
      const role = child.role === "S" ? "satellite" : "nucleus";
      for (const edu of edusUnder(child)) {
        tree.rows[edu].classList.add(`is-${role}`);
        this.marked.push(tree.rows[edu]);
      }
      const relation = child.relation === "span" ? "" : `: ${child.relation}`;
      parts.push(element("span", `is-${role}`, `${role} ${range(child)}${relation}`), " ");
    }
    if (!children.length) parts.push(`EDU ${range(node)} is attached to nothing.`);
    if (parts.length > 12) parts.splice(8, parts.length - 10, "… ");
    if (Number.isFinite(node.confidence)) parts.push(`Confidence ${node.confidence}%. `);
    if (subject.difference) parts.push(`≠ ${range(subject)}: ${subject.difference[1]}.`);
    this.find(".status").replaceChildren(element("span", "", ...parts));
  }
}
