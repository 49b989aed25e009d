// How long the inspector keeps its user waiting, as Markdown. It needs the corpus in ../shared.
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { drawn, inProject, launchBrowser, newPage, partita, startViewer } from "./harness.mjs";

const folder = mkdtempSync(join(tmpdir(), "partita-bench-"));
const corpus = ["mesh/sponza.obj", "quake/reference/lq_e3m4.bsp", "quake/lq_e3m4.map"].map((name) =>
  inProject(`../shared/corpus/${name}`),
);
const dungeons = ["obj", "map", "wad"].flatMap((extension) =>
  ["16x16", "81x81", "256x256"].map((size) => {
    const file = join(folder, `dungeon-${size}.${extension}`);
    partita("dungeon", "--size", size, "-o", file);
    return file;
  }),
);

/** From when the page learns of the tree until the first frame's pixels exist. It runs before the page's script. */
function timeFirstPicture() {
  window.firstPicture = new Promise((resolve) => {
    const watcher = new MutationObserver(([{ target }]) => {
      watcher.disconnect();
      const gl = target.getContext("webgl2");
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
      resolve(performance.now() - performance.getEntriesByName("tree-ready")[0].startTime);
    });
    watcher.observe(document, { subtree: true, attributeFilter: ["data-version"] });
  });
}

/** From asking for a node until the panel has been laid out with it, once the frame before is finished. */
async function timePanel(nodes) {
  const [box, gl] = [document.querySelector("#go-to"), document.querySelector("#canvas").getContext("webgl2")];
  const times = [];
  for (let i = 1; i <= 5; ++i) {
    const start = performance.now();
    await new Promise((resolve) => {
      new MutationObserver(resolve).observe(document.querySelector("#details"), { childList: true });
      Object.assign(box, { value: Math.floor((nodes * i) / 6) }).dispatchEvent(new Event("change"));
    });
    document.body.getBoundingClientRect();
    times.push(performance.now() - start);
    while (document.body.hasAttribute("data-busy")) await new Promise(requestAnimationFrame);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  }
  return Math.max(...times);
}

const browser = await launchBrowser();
console.log(
  `| file | fragments | nodes | sent, MB | from the command, ms | first picture, ms | tree panel, ms |\n| --- |${" --: |".repeat(6)}`,
);
for (const file of [...corpus, ...dungeons]) {
  if (!existsSync(file)) {
    console.error(`skipped: ${file} is absent`);
    continue;
  }
  const page = await newPage(browser, { viewport: { width: 1280, height: 800 } });
  const start = performance.now();
  const viewer = await startViewer(file);
  try {
    await page.addInitScript(timeFirstPicture);
    await page.goto(viewer.address);
    const first = await page.evaluate(() => window.firstPicture);
    const waited = performance.now() - start;
    await drawn(page, file.endsWith(".map") ? 2 : 1);
    const [, fragments, nodes] = (await page.locator("#file-facts dd").allTextContents()).map((text) =>
      text.replaceAll(",", ""),
    );
    const bytes = await page.evaluate(
      () => performance.getEntriesByName(new URL("api/scene", location).href)[0].encodedBodySize,
    );
    const panel = await page.evaluate(timePanel, Number(nodes));
    console.log(
      `| ${[basename(file), fragments, nodes, (bytes / 1e6).toFixed(1), ...[waited, first, panel].map(Math.round)].join(" | ")} |`,
    );
  } finally {
    await page.close();
    await viewer.stop();
  }
}
await browser.close();
rmSync(folder, { recursive: true });
