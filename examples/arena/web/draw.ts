// Draws one frame. All coordinates are the game's own, in metres.

import { NetProtocol, type Player } from "./generated/index.js";
import type { Point, Timeline } from "./timeline.js";

const { FLOOR_WIDTH, FLOOR_HEIGHT, PLAYER_RADIUS } = NetProtocol;
/** How far back a player's trail reaches. */
const TRAIL_TICKS = 16;

type Pen = CanvasRenderingContext2D;

/** A player's colour. Steps of the golden angle keep the hues of one room apart. */
export function colorOf(id: number): string {
  return `hsl(${(id * 137.5) % 360} 78% 64%)`;
}

export function draw(canvas: HTMLCanvasElement, timeline: Timeline, me: number | undefined): void {
  const pen = clear(canvas);
  drawFloor(pen);
  const world = timeline.worldAt(timeline.tick);
  if (!world) return;
  for (const [id, gem] of world.gems) drawGem(pen, gem.position, timeline.tick / 8 + id);
  for (const id of world.players.keys()) drawTrail(pen, timeline, id);
  for (const [id, player] of world.players) {
    const position = timeline.positionAt(id, timeline.tick) ?? player.position;
    drawPlayer(pen, { ...player, position }, colorOf(id), id === me);
  }
}

/** Fits the canvas to the screen's pixels, and returns a pen that counts in metres. */
function clear(canvas: HTMLCanvasElement): Pen {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const scale = width / FLOOR_WIDTH;
  if (canvas.width !== width) [canvas.width, canvas.height] = [width, FLOOR_HEIGHT * scale];
  const pen = canvas.getContext("2d")!;
  pen.reset();
  pen.scale(scale, scale);
  return pen;
}

function drawFloor(pen: Pen): void {
  pen.fillStyle = "#1b2342";
  for (let x = 2; x < FLOOR_WIDTH; x += 2) pen.fillRect(x - 0.02, 0, 0.04, FLOOR_HEIGHT);
  for (let y = 2; y < FLOOR_HEIGHT; y += 2) pen.fillRect(0, y - 0.02, FLOOR_WIDTH, 0.04);
}

function drawGem(pen: Pen, { x, y }: Point, phase: number): void {
  const size = 0.4 + 0.04 * Math.sin(phase);
  const glow = pen.createRadialGradient(x, y, 0, x, y, 2 * size);
  glow.addColorStop(0, "#f59e0b70");
  glow.addColorStop(1, "#f59e0b00");
  disc(pen, x, y, 2 * size, glow);
  for (const side of [-1, 1]) {
    pen.beginPath();
    pen.moveTo(x, y - size);
    pen.lineTo(x + side * size * 0.7, y);
    pen.lineTo(x, y + size);
    pen.fillStyle = side < 0 ? "#fef3c7" : "#fbbf24";
    pen.fill();
  }
}

/** Overlapping strokes, each longer and thinner than the last, make a trail that tapers and fades. */
function drawTrail(pen: Pen, timeline: Timeline, id: number): void {
  pen.save();
  pen.strokeStyle = colorOf(id);
  pen.lineCap = pen.lineJoin = "round";
  pen.globalAlpha = 0.05;
  pen.beginPath();
  for (let age = 0; age < TRAIL_TICKS; age++) {
    const position = timeline.positionAt(id, timeline.tick - age);
    if (!position) break;
    pen.lineTo(position.x, position.y);
    pen.lineWidth = 2 * PLAYER_RADIUS * (1 - age / TRAIL_TICKS);
    pen.stroke();
  }
  pen.restore();
}

function drawPlayer(pen: Pen, { name, position, heading }: Player, color: string, isMe: boolean): void {
  const { x, y } = position;
  if (isMe) disc(pen, x, y, PLAYER_RADIUS + 0.1, "white");
  disc(pen, x, y, PLAYER_RADIUS, color);
  for (const side of [-1, 1]) {
    const eye = { x: x + side * 0.28 + heading.x * 0.16, y: y - 0.08 + heading.y * 0.16 };
    disc(pen, eye.x, eye.y, 0.24, "white");
    disc(pen, eye.x + heading.x * 0.09, eye.y + heading.y * 0.09, 0.12, "#0b0f1e");
  }

  // Browsers draw fonts of under a pixel badly, so the name is drawn large and scaled down.
  pen.save();
  pen.translate(x, y < 2 ? y + PLAYER_RADIUS + 0.65 : y - PLAYER_RADIUS - 0.3);
  pen.scale(1 / 30, 1 / 30);
  pen.font = "600 15px system-ui, sans-serif";
  pen.textAlign = "center";
  pen.fillStyle = isMe ? "white" : color;
  pen.fillText(name, 0, 0);
  pen.restore();
}

function disc(pen: Pen, x: number, y: number, radius: number, color: string | CanvasGradient): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = color;
  pen.fill();
}
