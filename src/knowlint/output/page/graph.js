// The picture of a graph.

const DRAWN = 400;
const NAMED_LINKS = 8;
const LABEL_SIZE = 11.5;
const BEND = 0.11;

const spoken = (type) => type.replaceAll("_", " ");

/** Returns the picture, and a function that brings some entities forward, with the links of the chosen one. */
function drawGraph(graph, tones, room, choose) {
  const degrees = groupBy(graph.relationships.flatMap((link) => [link.source, link.target]), (id) => id);
  const degree = (entity) => degrees.get(entity.id)?.length ?? 0;
  const entities = [...graph.entities].sort((a, b) => degree(b) - degree(a) || a.type.localeCompare(b.type)).slice(0, DRAWN);
  const index = new Map(entities.map((entity, at) => [entity.id, at]));
  const links = graph.relationships.filter((link) => index.has(link.source) && index.has(link.target));
  const pairs = links.map((link) => [index.get(link.source), index.get(link.target)]);

  const measure = textMeasure();
  const widths = entities.map((entity) => measure(entity.name)).sort((a, b) => a - b);
  const cellWidth = Math.min(Math.max(widths[Math.floor(widths.length * 0.9)] + 10, 76), 130);
  const { points, step, rule, height } = layOut(entities.length, pairs, room, cellWidth);
  const radii = entities.map((entity) => Math.min(4 + 1.2 * Math.sqrt(degree(entity)), 10));

  const edges = pairs.map(([a, b], at) => {
    const type = links.length <= NAMED_LINKS && a !== b && fitted(spoken(links[at].type), step - 40, measure);
    const name = type && svg("text.tick", beside(points[a], points[b], BEND / 2), type);
    return svg("g.edge", svg("path", { d: arrow(points[a], points[b], radii[b]) }), name);
  });
  const nodes = entities.map((entity, at) => {
    const label = fitted(entity.name, step - 8, measure);
    return graphNode(entity, tones.get(entity.type), points[at], radii[at], label, choose);
  });
  const divider = rule && [svg("path.grid", { d: `M0 ${rule}H${room}` }), svg("text.tick", { y: rule + 18 }, "No relationships")];
  const picture = svg("svg.graph", { viewBox: `0 0 ${room} ${height}`, "font-size": LABEL_SIZE }, divider, edges, nodes);

  function light(ids, chosen) {
    nodes.forEach((node, at) => {
      node.classList.toggle("faded", !!ids && !ids.has(entities[at].id));
      node.setAttribute("aria-pressed", entities[at].id === chosen);
    });
    edges.forEach((edge, at) => {
      const isLit = links[at].source === chosen || links[at].target === chosen;
      edge.classList.toggle("lit", isLit);
      edge.classList.toggle("faded", !!ids && !isLit);
    });
  }
  const left = graph.entities.length - entities.length;
  return [[picture, left && note(`The ${DRAWN} best connected are drawn. Search finds the other ${number(left)} too.`)], light];
}

function graphNode(entity, tone, { x, y }, radius, label, choose) {
  const props = {
    transform: `translate(${x} ${y})`,
    role: "button",
    tabindex: 0,
    onclick: () => choose(entity.id),
    onkeydown: (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      choose(entity.id);
    },
  };
  const title = svg("title", [entity.name, entity.type, entity.state].filter(Boolean).join(" · "));
  return svg(`g.node.${tone}`, props, title, svg("circle", { r: radius }), svg("text", { y: radius + 12 }, label));
}

/** It bends, or a link along a row would seem to join every entity that it passes. */
function arrow(from, to, radius) {
  if (from === to) return `M${to.x} ${to.y}c-22 -24 22 -24 0 0`;
  const bend = beside(from, to, BEND);
  const angle = Math.atan2(bend.y - to.y, bend.x - to.x);
  const back = (point, length, turn) => ({ x: point.x + length * Math.cos(angle + turn), y: point.y + length * Math.sin(angle + turn) });
  const tip = back(to, radius + 2, 0);
  const at = ({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`;
  return `M${at(from)}Q${at(bend)} ${at(tip)}M${at(back(tip, 5, 0.5))}L${at(tip)}L${at(back(tip, 5, -0.5))}`;
}

/** The point beside the middle of a line, by a share of its length. */
function beside(from, to, share) {
  return { x: (from.x + to.x) / 2 - (to.y - from.y) * share, y: (from.y + to.y) / 2 + (to.x - from.x) * share };
}

function textMeasure() {
  const context = document.createElement("canvas").getContext("2d");
  context.font = `${LABEL_SIZE}px ${getComputedStyle(document.body).fontFamily}`;
  return (text) => context.measureText(text.slice(0, 80)).width;
}

function fitted(text, room, measure) {
  if (text.length <= 80 && measure(text) <= room) return text;
  const letters = [...text].slice(0, 40);
  while (letters.length > 1 && measure(`${letters.join("")}…`) > room) letters.pop();
  return `${letters.join("").trimEnd()}…`;
}
