import assert from "node:assert/strict";

import { colorAt, pageTest, PHONE, pictureOf, settled, themeColors } from "../pages.js";

pageTest(
  "every view fits a phone, explains itself and shows its call",
  "index.html",
  async (page) => {
    const links = await page.locator("nav a").all();
    assert.equal(links.length, 6);
    for (const link of links) {
      await link.tap();
      await page.waitForSelector(`#${(await link.getAttribute("href")).slice(2)} canvas[width]:visible`);
      assert.equal(await link.getAttribute("aria-current"), "page");
      assert.ok((await page.textContent("section:visible .lead")).length > 100);
      assert.match(await page.textContent("section:visible pre"), /spf_\w+\(/);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
    }
  },
  PHONE,
);

pageTest("pictures follow the theme", "index.html", async (page) => {
  const light = colorAt(await pictureOf(page, "fill-evenodd"), 1, 1);
  await page.emulateMedia({ colorScheme: "dark" });
  await settled(page);
  const [paper] = await themeColors(page, "paper");
  assert.notEqual(paper, light);
  assert.equal(colorAt(await pictureOf(page, "fill-evenodd"), 1, 1), paper);
});
