// Meshes, fetched once each. tutee/web/shapes.py has the format.

import { address } from "../api.js";

const MOST_KEPT = 400;
const CREASE = 0.8; // the cosine under which an edge is drawn sharp
const fetched = new Map(); // the least recently used first

// Null if the server has dropped it, in which case a newer state is on its way.
export function shapeNamed(name) {
  const shape = fetched.get(name) ?? fetchShape(name);
  fetched.delete(name);
  fetched.set(name, shape);
  if (fetched.size > MOST_KEPT) fetched.delete(fetched.keys().next().value);
  return shape;
}

async function fetchShape(name) {
  const response = await fetch(address(`shape/${name}`)).catch(() => null);
  if (!response?.ok) {
    fetched.delete(name);
    return null;
  }
  const bytes = await response.arrayBuffer();
  const [points, triangles] = new Uint32Array(bytes, 0, 2);
  const vertices = new Float32Array(bytes, 8, 3 * points);
  const faces = new Uint32Array(bytes, 8 + 12 * points, 3 * triangles);
  const colors = new Uint8Array(bytes, 8 + 12 * (points + triangles));
  return { vertices, faces, colors, normals: cornerNormals(vertices, faces) };
}

function cornerNormals(v, faces) {
  const normals = new Float32Array(3 * faces.length);
  const smooth = new Float32Array(v.length);
  for (let face = 0; face < faces.length; face += 3) {
    const a = 3 * faces[face], b = 3 * faces[face + 1], c = 3 * faces[face + 2];
    for (let k = 0; k < 3; k++) {
      const i = (k + 1) % 3, j = (k + 2) % 3;
      const part = (v[b + i] - v[a + i]) * (v[c + j] - v[a + j]) - (v[b + j] - v[a + j]) * (v[c + i] - v[a + i]);
      for (let corner = face; corner < face + 3; corner++) {
        normals[3 * corner + k] = part;
        smooth[3 * faces[corner] + k] += part;
      }
    }
  }
  normalise(normals);
  normalise(smooth);
  for (let at = 0; at < normals.length; at += 3) {
    const own = 3 * faces[at / 3];
    let cosine = 0;
    for (let k = 0; k < 3; k++) cosine += normals[at + k] * smooth[own + k];
    if (cosine > CREASE) for (let k = 0; k < 3; k++) normals[at + k] = smooth[own + k];
  }
  return normals;
}

function normalise(vectors) {
  for (let at = 0; at < vectors.length; at += 3) {
    const length = Math.sqrt(vectors[at] ** 2 + vectors[at + 1] ** 2 + vectors[at + 2] ** 2) || 1;
    for (let k = 0; k < 3; k++) vectors[at + k] /= length;
  }
}
