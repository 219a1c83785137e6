// Draws meshes and clouds with a depth buffer, on the CPU. Chrome offers no WebGL by default
// without a graphics driver, which is common beside an arm with a real-time kernel.

import { NEAR } from "./camera.js";
import { multiply } from "./poses.js";

const SOLID = 0, GLASS = 1, SHADOW = 2;
const SHADOW_COLOR = 0x24202a30; // ABGR
const FLATTEN = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1];
const LIGHT = [-0.35, -0.6, -0.72]; // toward it, in the camera's frame
const DOT_RADIUS = 0.003;

export class Raster {
  constructor(width, height) {
    this.canvas = new OffscreenCanvas(width, height);
    this.image = new ImageData(width, height);
    this.pixels = new Uint32Array(this.image.data.buffer);
    this.nearness = new Float32Array(width * height); // 1 / depth
    this.owners = new Uint16Array(width * height); // 1 + the index of the item that is seen
    Object.assign(this, { width, height });
  }

  // An item has `geometry`, `pose` and `color`, and may have `glass` or `tint`.
  draw(items, camera) {
    for (const buffer of [this.pixels, this.nearness, this.owners]) buffer.fill(0);
    for (const mode of [SHADOW, SOLID, GLASS]) {
      items.forEach((item, index) => {
        if (!item.geometry || Boolean(item.glass) !== (mode === GLASS)) return;
        const pose = mode === SHADOW ? multiply(FLATTEN, item.pose) : item.pose;
        const toCamera = multiply(camera.fromWorld, pose);
        const screen = project(item.geometry.vertices, toCamera, camera);
        Object.assign(this, { mode, owner: index + 1, color: item.color.map((part) => 255 * part) });
        if (item.geometry.faces.length) this.#mesh(item, screen, toCamera);
        else this.#cloud(item, screen, camera.focal * DOT_RADIUS);
      });
    }
    this.canvas.getContext("2d").putImageData(this.image, 0, 0);
    return this.canvas;
  }

  // The index and depth of the nearest solid item around a pixel that `wanted` accepts.
  probe([x, y], reach, wanted) {
    let best = null;
    for (let dy = -reach; dy <= reach; dy++) {
      for (let dx = -reach; dx <= reach; dx++) {
        const at = (Math.round(y) + dy) * this.width + Math.round(x) + dx;
        const [index, apart] = [this.owners[at] - 1, dx * dx + dy * dy];
        if (index >= 0 && !(best?.apart <= apart) && wanted(index)) {
          best = { index, apart, depth: 1 / this.nearness[at] };
        }
      }
    }
    return best;
  }

  #mesh({ geometry: { faces, normals }, glass }, screen, m) {
    const inOwnFrame = ([x, y, z]) => [0, 1, 2].map((k) => m[k] * x + m[4 + k] * y + m[8 + k] * z);
    const [x, y, z] = inOwnFrame(glass ? [0, 0, 1] : LIGHT);
    // The brightness of a solid. For glass it is the opacity, which grows toward the rim.
    const shade = (corner) => {
      const facing = x * normals[3 * corner] + y * normals[3 * corner + 1] + z * normals[3 * corner + 2];
      if (glass) return glass + 0.3 * (1 - Math.abs(facing)) ** 3;
      return 0.66 + 0.33 * facing;
    };
    for (let face = 0; face < faces.length; face += 3) {
      const a = 3 * faces[face], b = 3 * faces[face + 1], c = 3 * faces[face + 2];
      if (!(screen[a + 2] && screen[b + 2] && screen[c + 2])) continue;
      this.#triangle(screen, a, b, c, shade(face), shade(face + 1), shade(face + 2));
    }
  }

  #triangle(screen, a, b, c, shadeA, shadeB, shadeC) {
    const { width, pixels, nearness, owners, owner, mode } = this;
    const red = this.color[0], green = this.color[1], blue = this.color[2];
    const xa = screen[a], ya = screen[a + 1], xb = screen[b], yb = screen[b + 1];
    const xc = screen[c], yc = screen[c + 1], nearA = screen[a + 2];
    const area = (xb - xa) * (yc - ya) - (xc - xa) * (yb - ya);
    if (!area) return;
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
        if (mode === SHADOW) pixels[at] = SHADOW_COLOR;
        else if (near <= nearness[at]) continue;
        // Over an object it is fainter, so that orange stays orange.
        else if (mode === GLASS) pixels[at] = blended(pixels[at], red, green, blue, owners[at] ? shade / 2.5 : shade);
        else {
          pixels[at] = packed(red * shade, green * shade, blue * shade, 255);
          nearness[at] = near;
          owners[at] = owner;
        }
      }
    }
  }

  // `tint` is how much of the item's colour replaces the points' own.
  #cloud({ geometry: { colors }, tint = 0 }, screen, size) {
    const { width, height, pixels, nearness, owners, owner, mode, color } = this;
    const share = colors.length ? tint : 1;
    const part = (point, k) => share * color[k] + (1 - share) * (colors[point + k] ?? 0);
    for (let point = 0; point < screen.length; point += 3) {
      const x = screen[point], y = screen[point + 1], near = screen[point + 2];
      if (!near) continue;
      const radius = Math.min(Math.max(size * near, 0.8), 40);
      const paint = mode === SHADOW ? SHADOW_COLOR : packed(part(point, 0), part(point, 1), part(point, 2), 255);
      for (let row = Math.max(Math.ceil(y - radius), 0); row < Math.min(y + radius, height); row++) {
        const half = Math.sqrt(radius * radius - (row - y) ** 2);
        const end = row * width + Math.min(x + half, width);
        for (let at = (row * width + Math.max(Math.ceil(x - half), 0)) | 0; at < end; at++) {
          if (near <= nearness[at]) continue;
          pixels[at] = paint;
          if (mode === SHADOW) continue;
          nearness[at] = near;
          owners[at] = owner;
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

function blended(under, red, green, blue, opacity) {
  const alpha = opacity + ((under >>> 24) / 255) * (1 - opacity);
  const share = opacity / alpha, rest = 1 - share;
  return packed(
    share * red + rest * (under & 255),
    share * green + rest * ((under >> 8) & 255),
    share * blue + rest * ((under >> 16) & 255),
    255 * alpha,
  );
}
