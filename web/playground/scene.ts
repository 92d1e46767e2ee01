// The image that the playground starts with: balloons over a lake at sunset.

type Canvas = OffscreenCanvasRenderingContext2D;

const WIDTH = 1280;
const HEIGHT = 720;
const HORIZON = 500;

function fillGradient(canvas: Canvas, top: number, bottom: number, colours: string[]): void {
  const gradient = canvas.createLinearGradient(0, top, 0, bottom);
  colours.forEach((colour, i) => gradient.addColorStop(i / (colours.length - 1), colour));
  canvas.fillStyle = gradient;
}

function ellipse(canvas: Canvas, x: number, y: number, width: number, height = width): void {
  canvas.beginPath();
  canvas.ellipse(x, y, width, height, 0, 0, 2 * Math.PI);
  canvas.fill();
}

/** From 0 to 1, with no pattern to see. */
const scatter = (seed: number): number => Math.abs(Math.sin(seed * 12.9898) * 43758.5) % 1;

function drawSky(canvas: Canvas): void {
  fillGradient(canvas, 0, HORIZON, ['#17165a', '#50309a', '#d9568f', '#ff9d6c', '#ffe0a0']);
  canvas.fillRect(0, 0, WIDTH, HORIZON);
  for (let star = 1; star < 140; star++) {
    const height = scatter(star + 0.5);
    canvas.fillStyle = `rgb(255 255 255 / ${1 - height})`;
    ellipse(canvas, scatter(star) * WIDTH, height * 220, 0.6 + scatter(star + 0.2));
  }
  canvas.fillStyle = 'rgb(255 226 160 / 0.1)';
  for (const radius of [200, 160, 124]) ellipse(canvas, 880, 330, radius);
  fillGradient(canvas, 240, 420, ['#fffbe6', '#ffd479']);
  ellipse(canvas, 880, 330, 92);
}

function drawRidge(canvas: Canvas, seed: number, height: number, colours: string[]): void {
  canvas.beginPath();
  canvas.moveTo(0, HORIZON);
  for (let x = 0; x <= WIDTH; x += 4) {
    let rise = 1.05;
    for (const scale of [1, 2.3, 5.1, 11.7]) {
      rise -= (0.55 * Math.abs(Math.sin((x * scale) / 190 + seed * scale))) / scale;
    }
    const valley = 0.45 + Math.min(0.9, Math.abs(x - 860) / 640);
    canvas.lineTo(x, HORIZON - height * rise * valley);
  }
  canvas.lineTo(WIDTH, HORIZON);
  fillGradient(canvas, HORIZON - height, HORIZON, colours);
  canvas.fill();
}

function drawLake(canvas: Canvas): void {
  // A canvas that draws itself is copied whole each time, so the rows come from one copy.
  const land = new OffscreenCanvas(WIDTH, HORIZON);
  land.getContext('2d', { willReadFrequently: true })!.drawImage(canvas.canvas, 0, 0);
  for (let depth = 0; depth < HEIGHT - HORIZON; depth++) {
    const sway = Math.sin(18 * Math.sqrt(depth) ** 0.8) * (1 + depth / 22);
    const row = HORIZON - 1 - Math.floor(depth * 1.5);
    canvas.drawImage(land, 0, row, WIDTH, 1, sway - 12, HORIZON + depth, WIDTH + 24, 1);
  }
  fillGradient(canvas, HORIZON, HEIGHT, ['rgb(40 150 200 / 0.3)', 'rgb(8 50 100 / 0.75)']);
  canvas.fillRect(0, HORIZON, WIDTH, HEIGHT - HORIZON);
}

function drawBalloon(canvas: Canvas, x: number, y: number, size: number, colours: string[]): void {
  const envelope = new Path2D('M-.2 1.3C-.5 .9-1 .55-1 0A1 1 0 0 1 1 0C1 .55 .5 .9 .2 1.3Z');
  [1, 0.8, 0.52, 0.19].forEach((width, stripe) => {
    canvas.setTransform(size * width, 0, 0, size, x, y);
    canvas.fillStyle = colours[stripe % colours.length];
    canvas.fill(envelope);
  });
  canvas.setTransform(size, 0, 0, size, x, y);
  fillGradient(canvas, -0.4, 1.3, ['rgb(30 10 70 / 0)', 'rgb(30 10 70 / 0.35)']);
  canvas.fill(envelope);
  canvas.fillStyle = '#2a1740';
  canvas.fill(new Path2D('M-.2 1.3l.06 .24v.18h.28v-.18l.06-.24h-.025l-.06 .23h-.23l-.06-.23Z'));
  canvas.resetTransform();
}

export function drawScene(): ImageData {
  const canvas = new OffscreenCanvas(WIDTH, HEIGHT).getContext('2d', { willReadFrequently: true })!;
  drawSky(canvas);
  drawRidge(canvas, 1, 230, ['#8b4aa6', '#f08e8e']);
  drawRidge(canvas, 2.4, 160, ['#53308c', '#a3569c']);
  drawRidge(canvas, 4.1, 85, ['#211a58', '#3d2a78']);
  drawLake(canvas);
  drawBalloon(canvas, 250, 170, 92, ['#ff4d5e', '#fff3d6']);
  drawBalloon(canvas, 540, 235, 48, ['#12c4b0', '#ffe14d']);
  drawBalloon(canvas, 1110, 130, 32, ['#38a3ff', '#ffffff']);
  return canvas.getImageData(0, 0, WIDTH, HEIGHT);
}
