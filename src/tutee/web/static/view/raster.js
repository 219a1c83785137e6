// Draws meshes and dots with a depth buffer, on the CPU. Chrome offers no WebGL by default
// without a graphics driver, which is common beside an arm with a real-time kernel.

import { NEAR } from "./camera.js";
import { multiply } from "./poses.js";

const SHADOW_COLOR = 0x1e202a30; // ABGR
const FLATTEN = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1];
const LIGHT = [-0.35, -0.6, -0.72]; // toward it, in the camera's frame
const DOT_RADIUS = 0.003;

class Layer {
  constructor(width, height) {
    this.canvas = new OffscreenCanvas(width, height);
    this.image = new ImageData(width, height);
    this.pixels = new Uint32Array(this.image.data.buffer);
    this.nearness = new Float32Array(width * height); // 1 / depth
    this.owners = new Uint16Array(width * height); // 1 + the index of the item that is seen
  }
}

// Glass has a layer of its own, so that only its nearest surface veils what lies behind.
export class Raster {
  constructor(width, height) {
    Object.assign(this, { width, height, solid: new Layer(width, height), glass: new Layer(width, height) });
  }

  // An item has `geometry`, `pose` and `color`, and may have `glass` or `tint`. Returns the canvases.
  draw(items, camera) {
    const { solid, glass } = this;
    const paint = (layer, shadow) => items.forEach((item, index) => {
      if (!item.geometry || Boolean(item.glass) !== (layer === glass)) return;
      const toCamera = multiply(camera.fromWorld, shadow ? multiply(FLATTEN, item.pose) : item.pose);
      const screen = project(item.geometry.vertices, toCamera, camera);
      Object.assign(this, { layer, shadow, owner: index + 1, opacity: 255 * (item.glass ?? 1) });
      if (item.geometry.faces.length) this.#mesh(item, screen, toCamera);
      else if (!shadow) this.#dots(item, screen, camera.focal * DOT_RADIUS);
    });
    for (const buffer of [solid.pixels, solid.nearness, solid.owners, glass.pixels, glass.owners]) buffer.fill(0);
    paint(solid, true);
    paint(solid, false);
    glass.nearness.set(solid.nearness);
    paint(glass, false);
    const used = items.some((item) => item.glass) ? [solid, glass] : [solid];
    for (const { canvas, image } of used) canvas.getContext("2d").putImageData(image, 0, 0);
    return used.map(({ canvas }) => canvas);
  }

  // The index and depth of the item around a pixel that `wanted` accepts. A solid one goes first.
  probe([x, y], reach, wanted) {
    for (const { owners, nearness } of [this.solid, this.glass]) {
      let best = null;
      for (let dy = -reach; dy <= reach; dy++) {
        for (let dx = -reach; dx <= reach; dx++) {
          const at = (Math.round(y) + dy) * this.width + Math.round(x) + dx;
          const [index, apart] = [owners[at] - 1, dx * dx + dy * dy];
          if (index >= 0 && !(best?.apart <= apart) && wanted(index)) best = { index, apart, depth: 1 / nearness[at] };
        }
      }
      if (best) return best;
    }
    return null;
  }

  // For each item, every few of the pixels at which it shows.
  samples(count, step) {
    const found = Array.from({ length: count }, () => []);
    for (const { owners } of [this.solid, this.glass]) {
      for (let y = 0; y < this.height; y += step) {
        for (let x = 0; x < this.width; x += step) {
          const owner = owners[y * this.width + x];
          if (owner) found[owner - 1].push([x, y]);
        }
      }
    }
    return found;
  }

  // `tint` is how much of the item's colour replaces the vertices' own.
  #mesh({ geometry: { faces, normals, colors }, color, tint = 0 }, screen, m) {
    const [x, y, z] = [0, 1, 2].map((k) => m[k] * LIGHT[0] + m[4 + k] * LIGHT[1] + m[8 + k] * LIGHT[2]);
    // A camera's colours have their own shading.
    const contrast = colors.length && !tint ? 0.2 : 0.33;
    const shade = (corner, side) => 0.99 - contrast + side * contrast * (x * normals[3 * corner] + y * normals[3 * corner + 1] + z * normals[3 * corner + 2]);
    const own = colors.length ? (1 - tint) / 3 : 0;
    const [red, green, blue] = color.map((part) => 255 * part * (1 - 3 * own));
    Object.assign(this, { red, green, blue });
    for (let face = 0; face < faces.length; face += 3) {
      const a = 3 * faces[face], b = 3 * faces[face + 1], c = 3 * faces[face + 2];
      if (!(screen[a + 2] && screen[b + 2] && screen[c + 2])) continue;
      const area = (screen[b] - screen[a]) * (screen[c + 1] - screen[a + 1]) - (screen[c] - screen[a]) * (screen[b + 1] - screen[a + 1]);
      if (!area || (this.shadow && area > 0)) continue;
      if (own) {
        this.red = red + own * (colors[a] + colors[b] + colors[c]);
        this.green = green + own * (colors[a + 1] + colors[b + 1] + colors[c + 1]);
        this.blue = blue + own * (colors[a + 2] + colors[b + 2] + colors[c + 2]);
      }
      const side = area < 0 ? 1 : -1; // its back is lit as a front would be
      this.#triangle(screen, a, b, c, area, shade(face, side), shade(face + 1, side), shade(face + 2, side));
    }
  }

  #triangle(screen, a, b, c, area, shadeA, shadeB, shadeC) {
    const { width, owner, shadow, opacity, red, green, blue } = this;
    const { pixels, nearness, owners } = this.layer;
    const behind = this.layer === this.glass ? this.solid.owners : null;
    const xa = screen[a], ya = screen[a + 1], xb = screen[b], yb = screen[b + 1];
    const xc = screen[c], yc = screen[c + 1], nearA = screen[a + 2];
    const nearB = screen[b + 2] - nearA, nearC = screen[c + 2] - nearA;
    const nearX = (nearB * (yc - ya) - nearC * (yb - ya)) / area;
    const nearY = (nearC * (xb - xa) - nearB * (xc - xa)) / area;
    const shadeX = ((shadeB - shadeA) * (yc - ya) - (shadeC - shadeA) * (yb - ya)) / area;
    const shadeY = ((shadeC - shadeA) * (xb - xa) - (shadeB - shadeA) * (xc - xa)) / area;
    const bottom = Math.min(Math.max(ya, yb, yc), this.height);
    for (let y = Math.max(Math.ceil(Math.min(ya, yb, yc)), 0); y < bottom; y++) {
      const onAB = ya > y !== yb > y, onAC = ya > y !== yc > y;
      const ab = xa + ((y - ya) * (xb - xa)) / (yb - ya), ac = xa + ((y - ya) * (xc - xa)) / (yc - ya);
      const bc = xb + ((y - yb) * (xc - xb)) / (yc - yb);
      const one = onAB ? ab : bc, other = onAC ? ac : bc;
      const first = Math.max(Math.ceil(Math.min(one, other)), 0) | 0;
      const end = (y * width + Math.max(Math.min(Math.ceil(Math.max(one, other)), width), 0)) | 0;
      let near = nearA + nearX * (first - xa) + nearY * (y - ya);
      let shade = shadeA + shadeX * (first - xa) + shadeY * (y - ya);
      for (let at = (y * width + first) | 0; at < end; at++, near += nearX, shade += shadeX) {
        if (shadow) pixels[at] = SHADOW_COLOR;
        else if (near > nearness[at]) {
          // Over an object glass is fainter, so that the object stays in plain view.
          pixels[at] = packed(red * shade, green * shade, blue * shade, behind?.[at] ? opacity / 2 : opacity);
          nearness[at] = near;
          owners[at] = owner;
        }
      }
    }
  }

  #dots({ color }, screen, size) {
    const { width, height, owner } = this;
    const { pixels, nearness, owners } = this.layer;
    const paint = packed(...color.map((part) => 255 * part), 255);
    for (let point = 0; point < screen.length; point += 3) {
      const x = screen[point], y = screen[point + 1], near = screen[point + 2];
      const radius = Math.min(Math.max(size * near, 0.8), 40);
      for (let row = Math.max(Math.ceil(y - radius), 0); row < Math.min(y + radius, height); row++) {
        const half = Math.sqrt(radius * radius - (row - y) ** 2);
        const end = row * width + Math.min(x + half, width);
        for (let at = (row * width + Math.max(Math.ceil(x - half), 0)) | 0; at < end; at++) {
          if (near > nearness[at]) [pixels[at], nearness[at], owners[at]] = [paint, near, owner];
        }
      }
    }
  }
}

// Column, row and nearness of each vertex; the nearness is 0 behind the camera.
function project(vertices, m, { focal, middle }) {
  const screen = new Float32Array(vertices.length);
  for (let at = 0; at < vertices.length; at += 3) {
    const x = vertices[at], y = vertices[at + 1], z = vertices[at + 2];
    const depth = m[8] * x + m[9] * y + m[10] * z + m[11];
    if (depth < NEAR) continue;
    screen[at] = middle[0] + (focal * (m[0] * x + m[1] * y + m[2] * z + m[3])) / depth;
    screen[at + 1] = middle[1] + (focal * (m[4] * x + m[5] * y + m[6] * z + m[7])) / depth;
    screen[at + 2] = 1 / depth;
  }
  return screen;
}

const packed = (red, green, blue, alpha) => (alpha << 24) | (blue << 16) | (green << 8) | red;
