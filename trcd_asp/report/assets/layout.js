// A layered layout, from top to bottom. Boxes stand in the even rows, and each line has a bend in every row
// that it passes, so that lines between the same two boxes run apart.

const ROOM_BETWEEN_ROWS = 56;
const GAP = 18;
const SWEEPS = 12;

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

function grouped(values, keyOf) {
  const groups = new Map();
  for (const value of values) {
    if (!groups.has(keyOf(value))) groups.set(keyOf(value), []);
    groups.get(keyOf(value)).push(value);
  }
  return groups;
}

/**
 * Gives each box an `x`, a `y` and this `height`, and each line its `bends`. Returns the size of the whole.
 * A box has a `width`, and a line has `top` and `bottom` boxes.
 */
function layOut(boxes, lines, height) {
  const rows = rowsOf(boxes, lines);
  untangle(rows);
  straighten(rows);
  const placed = rows.flat();
  const left = placed.reduce((least, box) => Math.min(least, box.x - box.width / 2), Infinity);
  for (const box of placed) {
    const y = GAP + height / 2 + (box.row * (height + ROOM_BETWEEN_ROWS)) / 2;
    Object.assign(box, { x: box.x + GAP - left, y, height });
  }
  const most = (edgeOf) => placed.reduce((far, box) => Math.max(far, edgeOf(box)), 0) + GAP;
  return { width: most((box) => box.x + box.width / 2), height: most((box) => box.y + height / 2) };
}

/** Each box goes below all that lead to it, and then as near as it can to those that it leads to. */
function rowsOf(boxes, lines) {
  const leaving = grouped(lines, (line) => line.top);
  const entering = grouped(lines, (line) => line.bottom);
  const ranked = [];
  const rank = (box) => {
    if (box.row === undefined) {
      box.row = Math.max(0, ...(entering.get(box) ?? []).map((line) => rank(line.top) + 2));
      ranked.push(box);
    }
    return box.row;
  };
  boxes.forEach(rank);
  for (const box of ranked.reverse()) {
    const below = leaving.get(box) ?? [];
    if (below.length > (entering.get(box) ?? []).length) {
      box.row = Math.min(...below.map((line) => line.bottom.row)) - 2;
    }
  }
  const rows = [];
  const place = (box) => (rows[box.row] ??= []).push(Object.assign(box, { above: [], below: [] }));
  boxes.forEach(place);
  for (const line of lines) {
    line.bends = Array.from({ length: line.bottom.row - line.top.row - 1 }, (_, step) => ({
      row: line.top.row + 1 + step,
      width: 2,
    }));
    line.bends.forEach(place);
    [line.top, ...line.bends, line.bottom].reduce((upper, lower) => {
      upper.below.push(lower);
      lower.above.push(upper);
      return lower;
    });
  }
  return Array.from(rows, (row) => row ?? []);
}

const meanPlace = (box, others) =>
  others.length ? sum(others.map((other) => other.x)) / others.length : box.x;

/** Fewer crossings: sort each row by where its neighbours stand, sweeping down and up in turn. */
function untangle(rows) {
  const number = (row) => row.forEach((box, place) => (box.x = (place + 0.5) / row.length));
  rows.forEach(number);
  for (let sweep = 0; sweep <= SWEEPS; sweep++) {
    for (const row of sweep % 2 ? [...rows].reverse() : rows) {
      for (const box of row) box.wish = meanPlace(box, sweep % 2 ? box.below : box.above);
      number(row.sort((one, other) => one.wish - other.wish));
    }
  }
}

/** Move each box towards its neighbours. Boxes that would overlap move as one block, to their mean wish. */
function straighten(rows) {
  for (let sweep = 0; sweep < 4 * SWEEPS; sweep++) {
    for (const row of sweep % 2 ? [...rows].reverse() : rows) {
      const blocks = [];
      let taken = 0;
      for (const box of row) {
        box.offset = taken + box.width / 2;
        taken += box.width + GAP;
        let block = { boxes: [box], total: meanPlace(box, [...box.above, ...box.below]) - box.offset };
        while (blocks.length && start(blocks.at(-1)) > start(block)) {
          const before = blocks.pop();
          block = { boxes: before.boxes.concat(block.boxes), total: before.total + block.total };
        }
        blocks.push(block);
      }
      for (const block of blocks) for (const box of block.boxes) box.x = start(block) + box.offset;
    }
  }

  function start(block) {
    return block.total / block.boxes.length;
  }
}
