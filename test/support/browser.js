// Real Chromium, for the pages.
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { findChromium } from "./programs.js";

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

function launchBrowser() {
  return chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * One browser for a suite. Gives `open(url, options)`, where the options are those of Playwright's `newPage`.
 * For what is over soon, `url` may be a function, which is called once the slow making of the page is done.
 * A test fails if its page throws, breaks its Content-Security-Policy, or asks another origin for anything.
 */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());

  return async (where, options = {}) => {
    const page = await browser.newPage({ viewport: { width: 1200, height: 800 }, ...options });
    const url = typeof where === "function" ? await where() : where;
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => /Content.Security.Policy/i.test(line.text()) && faults.push(line.text()));
    page.on("request", (sent) => new URL(sent.url()).origin !== new URL(url).origin && faults.push(sent.url()));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

/** By how many pixels the page is wider than its window. */
export function overflowOf(page) {
  return page.evaluate((width) => document.documentElement.scrollWidth - width, page.viewportSize().width);
}
