// Vectors are [x, y, z]. A pose is 16 numbers, row by row.

export const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
export const DEGREE = Math.PI / 180;

export const add = (a, b, times = 1) => a.map((value, axis) => value + times * b[axis]);
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const positionOf = (pose) => [pose[3], pose[7], pose[11]];
export const transform = (m, point) => [0, 4, 8].map((row) => dot(m.slice(row), point) + m[row + 3]);

export function multiply(a, b) {
  return a.map((_, at) => {
    const column = at % 4;
    return [0, 1, 2, 3].reduce((sum, k) => sum + a[at - column + k] * b[4 * k + column], 0);
  });
}

// Roll about x, then tilt about y, then turn about z; in degrees.
export function fromAngles({ turn, tilt, roll }, [x, y, z]) {
  const [ca, cb, cc] = [turn, tilt, roll].map((angle) => Math.cos(angle * DEGREE));
  const [sa, sb, sc] = [turn, tilt, roll].map((angle) => Math.sin(angle * DEGREE));
  return [
    ...[ca * cb, ca * sb * sc - sa * cc, ca * sb * cc + sa * sc, x],
    ...[sa * cb, sa * sb * sc + ca * cc, sa * sb * cc - ca * sc, y],
    ...[-sb, cb * sc, cb * cc, z],
    ...[0, 0, 0, 1],
  ];
}

export function anglesOf(m) {
  const level = Math.hypot(m[0], m[4]);
  const upended = level < 1e-4; // turn and roll are then one axis
  return {
    turn: (upended ? Math.atan2(-m[1], m[5]) : Math.atan2(m[4], m[0])) / DEGREE,
    tilt: Math.atan2(-m[8], level) / DEGREE,
    roll: upended ? 0 : Math.atan2(m[9], m[10]) / DEGREE,
  };
}
