import { expect, it } from "vitest";
import { overflowOf, PHONE, useBrowser } from "../support/browser.js";
import { query, range, useScenario } from "../support/scenario.js";
import { describeWithServers } from "../support/suites.js";
import { until } from "../support/wait.js";
import { startServing } from "./support.js";

const MARKUP = "<img src=x onerror=alert(1)>";

describeWithServers("the dashboard", { mongodb: true, browser: true }, () => {
  // In the window of a larger log, a lag of seconds would take up less than a pixel.
  const s = useScenario({ source: { oplogSizeMB: 10 }, target: null });
  const open = useBrowser();
  const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
  const colourOf = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);

  it("follows a pipeline from its copy to an error and its end, with names as text and no record", async () => {
    const items = s.db.collection(MARKUP);
    await items.insertMany(range(300, (index) => ({ _id: `private ${index}`, pad: "x".repeat(1000) })));
    const second = `jsonl:${s.file('a "quoted" <b>name.jsonl')}`;
    let site;
    const page = await open(async () => {
      site = await startServing(s, ["sqlite", second], ["--on-error", "hold", "--max-rate", "100kB/s"]);
      return site.url;
    });
    await shows(page, ".copy", /\d+% copied: [\d,]+ of 300 documents/);

    await site.untilFollowing();
    await items.insertMany(range(12, (_id) => ({ _id })));
    await shows(page, "#state", "Running");
    await shows(page, ".target", /sqlite:.*Lag0s.*Applied12/);
    expect(await page.locator(".target .address").allTextContents()).toEqual([`sqlite:${s.sqlite}`, second]);
    expect(await site.metric("copy_records", { target: second })).toBe(300);
    await page.locator("#throughput .line").nth(1).waitFor({ state: "attached" });
    expect(await page.locator(".window .checkpoint").count()).toBe(2);

    query(s.sqlite, `DELETE FROM "${s.name}.${MARKUP}"`);
    await items.updateOne({ _id: "private 1" }, { $set: { seen: true } });
    await shows(page, ".alert", /has stopped.*drifted from the source: a document that the log updates is missing/);
    await shows(page, "#errors", MARKUP);
    expect(await page.locator("main img, main b").count()).toBe(0);
    expect(await page.content()).not.toMatch(/private/);
    const marks = page.locator(".window .checkpoint");
    const gap = () =>
      marks.evaluateAll(([stopped, live]) => live.getBoundingClientRect().x - stopped.getBoundingClientRect().x);
    await until(async () => (await gap()) >= 1, "the stopped target's checkpoint to fall behind the other's");

    const phone = await open(site.url, { ...PHONE, colorScheme: "dark" });
    await shows(phone, "#errors", MARKUP);
    expect([await overflowOf(page), await overflowOf(phone)]).toEqual([0, 0]);
    expect(await colourOf(phone)).not.toBe(await colourOf(page));

    await site.running.kill();
    await shows(page, ".alert", "does not answer");
  });
});
