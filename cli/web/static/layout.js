// Fitting a picture's parts to the screen. A part has a width and a height, and may be an extra.

const GAP = 6, STEP = 0.02;
const LARGEST = 1.3, SMALLEST = 0.76, SMALLEST_WITH_EXTRAS = 0.92;
const WORTH_GROWING = 1.12; // parts change size as a game goes on, and the table should not twitch

// Each part in turn takes the highest free place, and of those the leftmost. None gets wider than the room.
function pack(parts, scale, room) {
  const placed = [];
  for (const part of parts) {
    const own = Math.min(scale, room / part.width);
    const [width, height] = [part.width * own, part.height * own];
    const xs = [0, ...placed.map((one) => one.x + one.width + GAP)], ys = [0, ...placed.map((one) => one.y + one.height + GAP)];
    const isFree = ({ x, y }) =>
      x + width <= room + 0.5 && placed.every((one) => x >= one.x + one.width || one.x >= x + width || y >= one.y + one.height || one.y >= y + height);
    const places = ys.flatMap((y) => xs.map((x) => ({ x, y }))).sort((a, b) => a.y - b.y || a.x - b.x);
    placed.push({ ...places.find(isFree), width, height, scale: own, isExtra: part.isExtra });
  }
  return placed;
}

const bottom = (placed) => Math.max(0, ...placed.map((one) => one.y + one.height));

// Returns the places at the largest scale that fits, which `earlier` stays if it nearly is. Extras may need scrolling to.
export function layOut(parts, room, isPhone, earlier) {
  const smallest = isPhone ? 1 : SMALLEST;
  const fits = (scale) => {
    const placed = pack(parts, scale, room.width);
    const needed = scale > SMALLEST_WITH_EXTRAS + STEP ? placed : placed.filter((one) => !one.isExtra);
    return bottom(needed) <= room.height;
  };
  let scale = LARGEST;
  while (scale > smallest && !fits(scale)) scale = Math.max(scale - STEP, smallest);
  if (earlier < scale && scale < earlier * WORTH_GROWING && fits(earlier)) scale = earlier;
  const places = pack(parts, scale, room.width);
  return { scale, places, width: Math.max(...places.map((one) => one.x + one.width)), height: bottom(places) };
}
