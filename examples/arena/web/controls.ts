// Reads the keyboard and the pointer.

import type { Point } from "./timeline.js";

/** How far the pointer must be dragged for full speed, in CSS pixels. */
const FULL_DRAG = 40;

/** Calls `steer` with the direction that the player wants, whenever it may have changed. */
export function onSteer(canvas: HTMLCanvasElement, steer: (direction: Point) => void): void {
  const held = new Set<string>();
  const isHeld = (...keys: string[]): number => Number(keys.some((key) => held.has(key)));
  const steerByKeys = (): void =>
    steer({
      x: isHeld("ArrowRight", "KeyD") - isHeld("ArrowLeft", "KeyA"),
      y: isHeld("ArrowDown", "KeyS") - isHeld("ArrowUp", "KeyW"),
    });

  addEventListener("keydown", (event) => {
    held.add(event.code);
    if (!event.repeat) steerByKeys();
  });
  addEventListener("keyup", (event) => {
    held.delete(event.code);
    steerByKeys();
  });
  addEventListener("blur", () => {
    held.clear();
    steerByKeys();
  });

  // Dragging works like a joystick whose centre is where the drag began.
  canvas.onpointerdown = (start) => {
    canvas.setPointerCapture(start.pointerId);
    canvas.onpointermove = (event) => {
      const [x, y] = [event.clientX - start.clientX, event.clientY - start.clientY];
      const length = Math.max(Math.hypot(x, y), FULL_DRAG);
      steer({ x: x / length, y: y / length });
    };
  };
  canvas.onlostpointercapture = () => {
    canvas.onpointermove = null;
    steerByKeys();
  };
}
