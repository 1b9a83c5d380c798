// Debian's Chromium, driven by Playwright.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";

export function launchBrowser() {
  const folders = process.env.PATH.split(path.delimiter);
  const executablePath = folders.map((folder) => path.join(folder, "chromium")).find((file) => fs.existsSync(file));
  assert.ok(executablePath, "there is no chromium on PATH");
  return chromium.launch({ executablePath });
}

/**
 * Opens `url` in a fresh profile. The test fails at its end if the page threw, broke its content security policy or
 * asked another origin for anything. `options` are those of Playwright's `newContext`.
 */
export async function openPage(t, browser, url, options = {}) {
  const context = await browser.newContext({ locale: "en-US", viewport: { width: 1280, height: 900 }, ...options });
  const page = await context.newPage();
  const faults = [];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => new URL(request.url()).origin !== new URL(url).origin && faults.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}
