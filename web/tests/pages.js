// Drives the built pages in Chromium.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { launchChromium, pageAddress } from "../support/browser.js";
import { readPng, spanfill } from "./native.js";

export const PHONE = {
  viewport: { width: 390, height: 844 },
  hasTouch: true,
  isMobile: true,
  deviceScaleFactor: 2,
};

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

/** A test on a fresh page, which fails on any error in the console and on any request but for the page. */
export function pageTest(name, address, body, { prepare, ...device } = {}) {
  test(name, async () => {
    const page = await browser.newPage({ viewport: { width: 1280, height: 1000 }, offline: true, ...device });
    const complaints = [];
    const requests = [];
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("request", (request) => requests.push(request.url()));
    try {
      if (prepare) await page.addInitScript(prepare);
      await page.goto(pageAddress(address));
      if (!prepare) await page.waitForSelector("section:visible canvas[width]");
      await body(page);
    } finally {
      await page.close();
      assert.deepEqual(complaints, []);
    }
    assert.deepEqual(requests, [pageAddress(address.split("#")[0])]);
  });
}

/** Waits for the frame that the last action asked for. */
export function settled(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

export async function textOf(page, id) {
  await settled(page);
  return page.textContent(`#${id}`);
}

export async function canvasPixels(page, selector) {
  const { width, height, base64 } = await page.$eval(selector, async (canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let bytes = "";
    for (let i = 0; i < data.length; i += 8192) bytes += String.fromCharCode(...data.subarray(i, i + 8192));
    return { width: canvas.width, height: canvas.height, base64: btoa(bytes) };
  });
  return { width, height, data: Buffer.from(base64, "base64") };
}

export async function pictureOf(page, stage) {
  await settled(page);
  return canvasPixels(page, `#${stage} canvas`);
}

export function colorAt({ width, data }, x, y) {
  const start = 4 * (Math.floor(y) * width + Math.floor(x));
  return `#${data.toString("hex", start, start + 3)}`;
}

export function themeColors(page, ...names) {
  return page.evaluate(
    (all) => all.map((name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim()),
    names,
  );
}

export function renderNatively(input, { width, height }, ...options) {
  spanfill("render", input, "-o", "native.png", "--size", `${width}x${height}`, ...options);
  return readPng("native.png");
}

/** Gives a function from a stage's coordinates, `width` across, to the window's. */
export async function stagePoints(page, stage, width) {
  const canvas = page.locator(`#${stage} canvas`);
  await canvas.scrollIntoViewIfNeeded();
  const box = await canvas.boundingBox();
  return (x, y) => [box.x + (x * box.width) / width, box.y + (y * box.width) / width];
}

export async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 2 });
  await page.mouse.up();
}

/** Each finger is a start and an end. */
export async function touchDrag(page, ...fingers) {
  const session = await page.context().newCDPSession(page);
  const send = (type, points) =>
    session.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: points.map(([x, y], id) => ({ x, y, id })),
    });
  await send(
    "touchStart",
    fingers.map(([from]) => from),
  );
  await send(
    "touchMove",
    fingers.map(([, to]) => to),
  );
  await settled(page);
  await send("touchEnd", []);
}

export async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  return download.path();
}
