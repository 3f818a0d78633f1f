// Where each entity goes. Each gets a cell of a staggered grid, so no name can cover another however many there are.
// Annealing then swaps them about until related ones are close. The same graph always gives the same picture.

const SLACK = 1.25;

/** `links` are pairs of indexes. Returns a point for each of `count` nodes. Those with no links are below `rule`. */
function layOut(count, links, room, cellWidth) {
  const neighbours = Array.from({ length: count }, () => []);
  for (const [a, b] of links) {
    if (a === b || neighbours[a].includes(b)) continue;
    neighbours[a].push(b);
    neighbours[b].push(a);
  }
  const nodes = [...neighbours.keys()];
  const linked = nodes.filter((node) => neighbours[node].length);
  const loose = nodes.filter((node) => !neighbours[node].length);
  const columns = Math.max(Math.min(Math.floor(room / cellWidth - 0.5), Math.ceil(Math.sqrt(count * 2))), 1);
  const step = Math.min(room / (columns + 0.5), 200);
  const row = count <= 60 ? 68 : step > 100 ? 38 : 46;
  const cell = (index, top) => {
    const line = Math.floor(index / columns);
    return { x: room / 2 + step * ((index % columns) - columns / 2 + 0.25 + (line % 2) / 2), y: top + line * row };
  };

  const cells = Array.from({ length: columns * Math.ceil((linked.length * SLACK) / columns) }, (_, at) => cell(at, 0));
  const places = anneal(linked, neighbours, cells, columns, step);
  const web = linked.map((node) => cells[places[node]]);
  const left = (least(web, (point) => point.x) + most(web, (point) => point.x) - room) / 2;
  const top = least(web, (point) => point.y) - 22;
  const points = [];
  linked.forEach((node, at) => (points[node] = { x: web[at].x - left, y: web[at].y - top }));

  const bottom = linked.length ? most(web, (point) => point.y - top) + 40 : 0;
  const rule = loose.length > 3 ? bottom : 0;
  const indent = (Math.max(columns - loose.length + 0.5, 0) * step) / 2;
  loose.forEach((node, at) => {
    const { x, y } = cell(at, bottom + (rule ? 42 : 22));
    points[node] = { x: x + indent, y };
  });
  return { points, step, rule, height: most(points, (point) => point.y) + 34 };
}

/** The index of each node's cell. */
function anneal(nodes, neighbours, cells, columns, step) {
  const places = new Int32Array(neighbours.length);
  const owners = new Int32Array(cells.length).fill(-1);
  const lengths = cells.map((a) => cells.map((b) => (Math.hypot(a.x - b.x, (a.y - b.y) * 1.3) / step) ** 1.5));
  const strain = (node) => {
    if (node < 0) return 0;
    const from = lengths[places[node]];
    const others = neighbours[node];
    let total = 0;
    for (let at = 0; at < others.length; at++) total += from[places[others[at]]];
    return total;
  };
  const swap = (a, b) => {
    const owner = owners[a];
    owners[a] = owners[b];
    owners[b] = owner;
    if (owners[a] >= 0) places[owners[a]] = a;
    if (owners[b] >= 0) places[owners[b]] = b;
  };
  nodes.forEach((node, index) => (owners[(places[node] = index)] = node));

  const random = seededRandom();
  const pick = (count) => Math.floor(random() * count);
  const degree = sum(nodes, (node) => neighbours[node].length) / nodes.length;
  const moves = nodes.length * Math.min(2000, 5000 / degree);
  for (let move = 0; move < moves; move++) {
    const heat = 4 * 0.01 ** (move / moves);
    const node = nodes[pick(nodes.length)];
    const near = places[move % 2 ? node : neighbours[node][pick(neighbours[node].length)]];
    const from = places[node];
    const to = near + (pick(5) - 2) * columns + pick(3) - 1;
    if (to < 0 || to >= cells.length) continue;
    const other = owners[to];
    const before = strain(node) + strain(other);
    swap(from, to);
    if (strain(node) + strain(other) - before > -heat * Math.log(random())) swap(from, to);
  }
  return places;
}

function seededRandom() {
  let state = 1;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}
