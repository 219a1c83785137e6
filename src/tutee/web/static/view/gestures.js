// Turning, zooming and sliding the view, by mouse or by fingers; clicking in it; dragging its items.

import { page } from "../api.js";
import { add, dot, transform } from "./poses.js";

const CLICK_SLACK = { mouse: 5, pen: 8, touch: 12 }; // pixels
const DEGREES_A_PIXEL = 0.4;
const ARROWS = { ArrowLeft: [15, 0], ArrowRight: [-15, 0], ArrowUp: [0, 10], ArrowDown: [0, -10] };

export function listenForGestures(view) {
  const { canvas } = view;
  const pixelOf = (event) => [event.offsetX, event.offsetY];
  const turn = (yaw, pitch) => view.move({ yaw: view.orbit.yaw + yaw, pitch: view.orbit.pitch + pitch });
  const zoom = (factor) => view.move({ radius: view.orbit.radius * factor });
  const grab = (pixel) => view.pick(pixel, (id) => view.scene.dragged?.(id));
  const pointers = new Map(); // those that are down, and where
  let press = null;

  function slide([dx, dy]) {
    const { camera, orbit } = view;
    const metres = -camera.distance / camera.focal;
    view.move({ centre: add(add(orbit.centre, camera.right, dx * metres), camera.down, dy * metres) });
  }

  function pinch(from, to, other) {
    const apart = (pixel) => Math.max(Math.hypot(...add(pixel, other, -1)), 1);
    zoom(apart(from) / apart(to));
    slide(add([0, 0], add(to, from, -1), 0.5));
  }

  canvas.onpointerdown = (event) => {
    if (!view.latest) return;
    const start = pixelOf(event);
    pointers.set(event.pointerId, start);
    canvas.setPointerCapture(event.pointerId);
    if (pointers.size > 1) {
      if (!press?.moved || !press.dragged) press = null; // a second finger means a pinch
      return;
    }
    const held = event.button === 0 && !page.waiting ? grab(start) : {};
    press = { start, last: start, hit: view.pick(start), point: held.point, slides: event.button !== 0, dragged: held.id && view.scene.dragged(held.id) };
  };

  canvas.onpointermove = (event) => {
    if (!view.latest) return;
    const [pixel, before] = [pixelOf(event), pointers.get(event.pointerId)];
    if (!before) {
      canvas.style.cursor = grab(pixel).id ? "move" : view.pick(pixel).id && view.scene.onClick ? "pointer" : "";
      return;
    }
    pointers.set(event.pointerId, pixel);
    if (!press && pointers.size === 2) pinch(before, pixel, [...pointers.values()].find((other) => other !== pixel));
    if (!press || !event.isPrimary) return;
    const [dx, dy] = add(pixel, press.last, -1);
    press.moved ||= Math.hypot(...add(pixel, press.start, -1)) > CLICK_SLACK[event.pointerType];
    if (!press.moved) return;
    press.last = pixel;
    if (press.dragged) {
      const shift = dragShift(view.camera, press.point, pixel, event.shiftKey);
      press.point = add(press.point, shift);
      press.dragged.shift(shift);
    } else if (press.slides) slide([dx, dy]);
    else turn(-dx * DEGREES_A_PIXEL, dy * DEGREES_A_PIXEL);
  };

  canvas.onpointerup = canvas.onpointercancel = (event) => {
    pointers.delete(event.pointerId);
    if (!event.isPrimary) return;
    const ended = press;
    press = null;
    if (ended?.moved && ended.dragged) ended.dragged.drop();
    else if (ended && !ended.moved && !ended.slides && event.type === "pointerup") view.scene.onClick?.(ended.hit);
  };

  // Or Chromium takes a quick swipe for a fling, and the next tap for no more than its end.
  canvas.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onwheel = (event) => {
    event.preventDefault();
    zoom(Math.exp(Math.sign(event.deltaY) * 0.1));
  };
  addEventListener("keydown", (event) => {
    if (event.key in ARROWS && !event.altKey && !event.target.matches("input, select")) turn(...ARROWS[event.key]);
  });
}

// Along the table, or straight up and down.
function dragShift(camera, point, pixel, upward) {
  const inView = add(camera.atDepth(pixel, transform(camera.fromWorld, point)[2]), point, -1);
  if (upward) return [0, 0, inView[2]];
  // Seen from near its own height, a level plane is a line, and a pixel would be metres.
  const target = camera.forward[2] < -0.25 && camera.atHeight(pixel, point[2]);
  return target ? add(target, point, -1) : add([0, 0, 0], camera.right, dot(inView, camera.right));
}
