// Drives the workbench in headless Chromium. MEGADUEL names the binary and CHROMIUM the browser;
// SCREENSHOTS names a folder for a picture of each view.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

const binary = resolve(process.env.MEGADUEL ?? "../../target/release/megaduel");
const folder = mkdtempSync(join(tmpdir(), "megaduel-"));
writeFileSync(join(folder, "party.csv"), "Name,HP,Weapon\nKit,20,laser-rifle\n");
const server = spawn(binary, ["serve", "--port", "0"], { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
const address = String(await once(server.stdout, "data")).match(/http:\S+/)[0];
const onPath = process.env.PATH.split(delimiter).flatMap((path) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(path, name)));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync), args: ["--disable-quic"] });

after(async () => {
  await browser.close();
  server.kill();
  rmSync(folder, { recursive: true });
});

async function open(url, options = {}) {
  const page = await (await browser.newContext({ viewport: { width: 1360, height: 900 }, ...options })).newPage();
  page.on("pageerror", (error) => assert.fail(error));
  await page.goto(url);
  return page;
}

const field = (page, id) => page.locator(`[id="${id}"]`);

async function figures(page) {
  await page.waitForSelector("#answer.final", { timeout: 90000 });
  return page.innerText("#results");
}

test("a GM builds an encounter, tries a rule, reads a fight and keeps it", async () => {
  const page = await open(address);
  const example = await figures(page);
  assert.match(example, /chance of winning/);

  await page.selectOption("#add-0", { label: "party.csv" });
  await page.selectOption("#add-1", { label: "hound" });
  await field(page, "scenario.side.1.fighter.0.count").fill("3");
  await field(page, "scenario.distance").fill("90 m");
  assert.match(await figures(page), /Kit[^]*Hound/);

  await field(page, "import-0:summary").click();
  await page.fill("#paste-0", "Vale <b>the Bold</b>\nHit Points: 32, S.D.C.: 45\nAlignment: Good\nLaser rifle: 3D6 M.D., range 2,000 ft");
  await page.click("#read-0");
  await page.getByText('Ignored: line 3: "Alignment: Good"').waitFor();
  assert.match(await figures(page), /Vale <b>the Bold<\/b>/);

  await field(page, "scenario.side.0.fighter.5:summary").click();
  const damage = field(page, "scenario.side.0.fighter.5.weapon.0.damage");
  await damage.fill("2d6 + poison");
  assert.match(await page.innerText("[aria-invalid] + .fault"), /unknown term "poison"/);
  await damage.fill("1D4x10 M.D.");
  await figures(page);
  assert.equal(await page.locator(".fault").count(), 0);

  await page.click("#solve");
  assert.match(await figures(page), /Raider\.count/);

  await page.click("[data-view=rules]");
  const atTen = await figures(page);
  await page.focus("#ratio-1");
  for (let step = 0; step < 3; step++) await page.keyboard.press("ArrowLeft");
  assert.notEqual(await figures(page), atTen);
  assert.match(await page.innerText("#command"), /mdc_ratio=3/);
  await page.check("#layer-1-worn-armor");
  await page.check("#study-ablate");
  assert.match(await figures(page), /armor_rating/);

  await page.click("[data-view=replay]");
  await page.check("#pick-disaster");
  assert.match(await figures(page), /Round 1[^]*Here the stacks part/);

  await page.click("[data-view=keep]");
  const kept = await figures(page);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download-scenario")]);
  await download.saveAs(join(folder, download.suggestedFilename()));
  const command = (await page.innerText("#command")).split(" ").slice(1);
  const percentages = (text) => text.match(/[\d.]+%/g).slice(0, 3);
  assert.deepEqual(percentages(kept), percentages(execFileSync(binary, command, { cwd: folder, encoding: "utf8" })));

  assert.equal(await figures(await open(page.url())), kept);
  await page.reload();
  assert.equal(await figures(page), kept);
});

test("fifty quick edits leave no backlog", async () => {
  const page = await open(address);
  for (let edit = 1; edit <= 50; edit++) {
    await field(page, "scenario.distance").fill(String(100 + edit));
    await page.waitForTimeout(edit % 3 ? 5 : 120);
  }
  await figures(page);
  assert.deepEqual(await (await fetch(`${address}api/status`)).json(), { jobs: 0 });
});

test("every view fits a desktop and a phone", async () => {
  for (const [width, colorScheme] of [[1360, "light"], [375, "dark"]]) {
    const page = await open(address, { viewport: { width, height: 900 }, colorScheme });
    for (const view of ["encounter", "rules", "replay", "keep"]) {
      await page.click(`[data-view=${view}]`);
      await figures(page);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${view} at ${width}`);
      if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${view}-${width}.png`), fullPage: width < 500 });
    }
  }
});

test("a link from each release opens whole", async () => {
  const released = new URL("../data/released/", import.meta.url);
  for (const release of readdirSync(released)) {
    const fragment = readFileSync(new URL(`${release}/link.txt`, released), "utf8").trim();
    const shown = await figures(await open(address + fragment));
    assert.match(shown, /classic\+cowley\+armor_wear=50/);
    assert.match(shown, /Linked duel/);
  }
});
