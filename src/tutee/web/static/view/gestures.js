// Turning, zooming and sliding the view; clicking in it; dragging the scene's `dragged` item.

import { add, dot, transform } from "./poses.js";

const CLICK_SLACK = 5; // pixels
const DEGREES_A_PIXEL = 0.4;
const ARROWS = { ArrowLeft: [15, 0], ArrowRight: [-15, 0], ArrowUp: [0, 10], ArrowDown: [0, -10] };

export function listenForGestures(view) {
  const { canvas } = view;
  const pixelOf = (event) => [event.offsetX, event.offsetY];
  const turn = (yaw, pitch) => view.move({ yaw: view.orbit.yaw + yaw, pitch: view.orbit.pitch + pitch });
  let press = null;

  canvas.onpointerdown = (event) => {
    if (!view.latest || !event.isPrimary) return;
    const [start, { dragged }] = [pixelOf(event), view.scene];
    const hit = view.pick(start);
    const grabbed = event.button === 0 && hit.id && hit.id === dragged?.id;
    press = { start, last: start, hit, slides: event.button !== 0, dragged: grabbed && dragged };
    canvas.setPointerCapture(event.pointerId);
  };

  canvas.onpointermove = (event) => {
    if (!view.latest || !event.isPrimary) return;
    const pixel = pixelOf(event);
    if (!press) {
      const [{ id }, { dragged, onClick }] = [view.pick(pixel), view.scene];
      canvas.style.cursor = id && id === dragged?.id ? "move" : id && onClick ? "pointer" : "";
      return;
    }
    const [dx, dy] = add(pixel, press.last, -1);
    press.moved ||= Math.hypot(...add(pixel, press.start, -1)) > CLICK_SLACK;
    if (!press.moved) return;
    press.last = pixel;
    const { camera, orbit } = view;
    if (press.dragged) {
      const shift = dragShift(camera, press.hit.point, pixel, event.shiftKey);
      press.hit.point = add(press.hit.point, shift);
      press.dragged.shift(shift);
    } else if (press.slides) {
      const metres = -camera.distance / camera.focal;
      view.move({ centre: add(add(orbit.centre, camera.right, dx * metres), camera.down, dy * metres) });
    } else turn(-dx * DEGREES_A_PIXEL, dy * DEGREES_A_PIXEL);
  };

  canvas.onpointerup = canvas.onpointercancel = (event) => {
    const ended = press;
    press = null;
    if (ended?.moved && ended.dragged) ended.dragged.drop();
    else if (ended && !ended.moved && !ended.slides && event.type === "pointerup") view.scene.onClick?.(ended.hit);
  };

  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onwheel = (event) => {
    event.preventDefault();
    view.move({ radius: view.orbit.radius * Math.exp(Math.sign(event.deltaY) * 0.1) });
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
