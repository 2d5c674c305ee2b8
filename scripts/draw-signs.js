// Draws docs/images/signs.svg with the package's own /draw.
import { writeFileSync } from 'node:fs';
import { facesToSvg } from 'headpose-forest/draw';
import { Euler, MathUtils, Vector3 } from 'three';

const POSES = [
  ['at rest', 'faces the camera', {}],
  ['yaw +35°', "nose to the image's left", { yaw: 35 }],
  ['pitch +25°', 'nose up', { pitch: 25 }],
  ['roll +25°', 'clockwise', { roll: 25 }],
];
const [CELL, RADIUS, MIDDLE] = [200, 70, 95];

function head([title, note, { yaw = 0, pitch = 0, roll = 0 }], index) {
  const centre = CELL * (index + 0.5);
  const turn = new Euler(...[-pitch, -yaw, -roll].map(MathUtils.degToRad), 'XYZ');
  const at = (right, up) => {
    const { x, y } = new Vector3(right, up, Math.sqrt(1 - right ** 2 - up ** 2)).applyEuler(turn);
    return [centre + RADIUS * x, MIDDLE - RADIUS * y].map((value) => value.toFixed(1));
  };
  const eyes = [-0.35, 0.35].map((right) => at(right, 0.25)).map(([x, y]) => `<circle cx="${x}" cy="${y}" r="6"/>`);
  const box = { x: centre - RADIUS, y: MIDDLE - RADIUS, width: 2 * RADIUS, height: 2 * RADIUS };
  return `<circle cx="${centre}" cy="${MIDDLE}" r="${RADIUS}" fill="#e8eaf0" stroke="#889"/>${eyes.join('')}
<path d="M${at(-0.3, -0.42)}Q${at(0, -0.6)} ${at(0.3, -0.42)}" fill="none" stroke="black" stroke-width="3"/>
${facesToSvg({ width: 4 * CELL, height: 230 }, [{ box, yaw, pitch, roll }], { box: false })}
<text x="${centre}" y="195" font-weight="bold">${title}</text><text x="${centre}" y="215">${note}</text>`;
}

writeFileSync(
  new URL('../docs/images/signs.svg', import.meta.url),
  `<svg xmlns="http://www.w3.org/2000/svg" width="${4 * CELL}" height="230" font-family="sans-serif" font-size="14" text-anchor="middle">
<rect width="100%" height="100%" fill="white"/>\n${POSES.map(head).join('\n')}\n</svg>\n`,
);
