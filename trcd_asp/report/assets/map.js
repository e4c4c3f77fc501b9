// The map: a box for each attribute, and an arrow for each driver. Names go in as text nodes, never as markup.

const CROWDED = 40;
const LINE_LETTERS = 22;
const LINE_HEIGHT = 17;
const SMALLEST_FIT = 0.7;

const byId = (id) => document.getElementById(id);
const ruler = document.createElement("canvas").getContext("2d");

function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat().filter(Boolean));
  return element;
}

/** Draw what the filters ask for, and say so below the map, where paper shows it too. */
function showMap() {
  const around = byId("around").selectedOptions[0];
  const boxes = [...byId("filters").querySelectorAll("input")];
  const hidden = boxes.filter((box) => !box.checked).map((box) => box.value);
  const near = (link) => !around.value || [link.from, link.to].includes(around.value);
  const links = all.filter((link) => near(link) && !hidden.includes(link.kind));
  byId("graph").replaceChildren(...(links.length ? [drawMap(links)] : []));
  byId("graph").scrollLeft = (byId("graph").scrollWidth - byId("graph").clientWidth) / 2;
  const filters = [around.value && `only ${around.text}`, ...hidden.map((kind) => `without “${kind}”`)].filter(Boolean);
  byId("shown").textContent = filters.length ? `${links.length} of ${all.length} links: ${filters.join(", ")}.` : "";
}

function drawMap(links) {
  const boxes = new Map();
  for (const { from, fromName, to, toName } of links) boxes.set(from, boxOf(from, fromName)).set(to, boxOf(to, toName));
  const tallest = Math.max(...[...boxes.values()].map((box) => box.rows.length));
  const lines = downward(links, boxes);
  const { width, height } = layOut([...boxes.values()], lines, 18 + LINE_HEIGHT * tallest);
  spreadEnds(lines);
  const size = { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "What drives what" };
  const picture = svg("svg", size, lines.map(drawLine), [...boxes.values()].map(drawBox));
  // As wide as its frame, unless that would make the names too small to read.
  picture.style.cssText = `width: clamp(${SMALLEST_FIT * width}px, 100%, ${width}px)`;
  return picture;
}

/** A long name runs over several rows, since two names may differ only at their ends. */
function boxOf(id, name) {
  ruler.font = `600 14px ${getComputedStyle(document.body).fontFamily}`;
  const rows = name.match(new RegExp(`.{1,${LINE_LETTERS}}(?:[ _]|$)|.{1,${LINE_LETTERS}}`, "gsu")) ?? [""];
  return { id, rows, width: 24 + Math.max(24, ...rows.map((row) => ruler.measureText(row).width)) };
}

/** Each link from its upper to its lower box. Feedback is broken at its weakest link, which then points up. */
function downward(links, boxes) {
  const below = new Map([...boxes.values()].map((box) => [box, []]));
  function reaches(start, goal) {
    const reached = new Set([start]);
    for (const box of reached) below.get(box).forEach((next) => reached.add(next));
    return reached.has(goal);
  }
  return links.map((link) => {
    const ends = [boxes.get(link.from), boxes.get(link.to)];
    const up = reaches(ends[1], ends[0]);
    const [top, bottom] = up ? ends.reverse() : ends;
    below.get(top).push(bottom);
    return { link, up, top, bottom };
  });
}

/** Lines meet a box side by side, in the order in which they come. */
function spreadEnds(lines) {
  for (const [end, bend] of Object.entries({ top: 0, bottom: -1 })) {
    for (const [box, meeting] of grouped(lines, (line) => line[end])) {
      const step = Math.min(20, (box.width - 16) / meeting.length);
      meeting.sort((one, other) => one.bends.at(bend).x - other.bends.at(bend).x);
      meeting.forEach((line, place) => (line[`${end}X`] = box.x + step * (place - (meeting.length - 1) / 2)));
    }
  }
}

/** A smooth path through the bends. Beside a row of boxes it runs straight, so that it cuts no corner. */
function pathOf({ up, top, bottom, topX, bottomX, bends }, headRoom) {
  const half = top.height / 2;
  const passed = bends.flatMap(({ x, y, row }) => (row % 2 ? [0] : [-half, half]).map((shift) => [x, y + shift]));
  const points = [[topX, top.y + half], ...passed, [bottomX, bottom.y - half]];
  if (up) points.reverse();
  const tip = points.pop();
  points.push([tip[0], tip[1] + (up ? headRoom : -headRoom)]);
  const curves = points.slice(1).map(([x, y], place) => {
    const [lastX, lastY] = points[place];
    const leaving = place && ease(lastX - points[place - 1][0], x - lastX);
    const arriving = ease(x - lastX, (points[place + 2]?.[0] ?? x) - x);
    const third = (y - lastY) / 3;
    return `C${lastX + leaving},${lastY + third} ${x - arriving},${y - third} ${x},${y}`;
  });
  return { d: `M${points[0]} ${curves.join(" ")}`, tip };
}

/** How far a curve leans at a point between two sideways moves. It never overshoots either. */
function ease(before, after) {
  return before * after > 0 ? (2 * before * after) / (before + after) / 3 : 0;
}

/** Tab passes over the arrows: each one's card is in the section of the box that it points to. */
function drawLine(line) {
  const { anchor, kind, sign, gain, directed, title } = line.link;
  const width = 1.4 + 5 * Math.sqrt(gain);
  const { d, tip } = pathOf(line, directed ? 9 : 0);
  const transform = `translate(${tip}) rotate(${line.up ? -90 : 90}) scale(${0.85 + width / 8})`;
  return svg(
    "a",
    { class: `arrow ${["lowers", "unsigned", "raises"][Number(sign) + 1]}`, href: `#${anchor}`, tabindex: -1 },
    svg("title", {}, `${title} (${kind})`),
    svg("path", { class: "halo", d }),
    svg("path", { class: "line", "data-kind": kind, d, "stroke-width": width }),
    directed && svg("path", { class: "head", d: "M0,0 L-9,-4.5 L-9,4.5 Z", transform }),
  );
}

function drawBox({ id, rows, width, height, x, y }) {
  const section = byId(id);
  const first = y + 5 - (LINE_HEIGHT * (rows.length - 1)) / 2;
  return svg(
    section ? "a" : "g",
    { class: section?.closest("#answer") ? "box focus" : "box", ...(section && { href: `#${id}` }) },
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 8 }),
    rows.map((row, place) => svg("text", { x, y: first + LINE_HEIGHT * place }, row)),
  );
}

const all = [...document.querySelectorAll("#links li")].map((item) => ({ ...item.dataset, title: item.title }));
if (all.length) {
  all.sort((one, other) => other.gain - one.gain);
  if (all.length > CROWDED) byId("around").selectedIndex = 1;
  for (const box of byId("filters").querySelectorAll("input")) {
    box.parentElement.hidden = !all.some((link) => link.kind === box.value);
  }
  for (const element of document.querySelectorAll(".scripted")) element.hidden = false;
  byId("filters").addEventListener("change", showMap);
  // After Back or Forward, the browser may have put the filters as they were.
  addEventListener("pageshow", showMap);
  showMap();
}
