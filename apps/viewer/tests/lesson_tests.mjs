import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { inProject, settled } from "./harness.mjs";

const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

export async function lessonTests({ page, viewing, text, act, openChapter, inNarrowWindow }) {
  const texts = async (selector) => (await page.locator(selector).allTextContents()).join(" ");
  /** Where a point of the first map is in the window. */
  const onScreen = (x, y) =>
    page.evaluate(
      (point) => {
        const { left, bottom, width, height } = document.querySelector("#stage .ground").getBoundingClientRect();
        return [left + (width * point[0]) / 8, bottom - (height * point[1]) / 8];
      },
      [x, y],
    );
  const drag = async (from, to = from) => {
    await page.mouse.move(...(await onScreen(...from)));
    await page.mouse.down();
    await page.mouse.move(...(await onScreen(...to)));
    await page.mouse.up();
    await settled(page);
  };

  await viewing("the first map has its known counts, and the eye changes the order but not the tree", [], async () => {
    await act("press", "End");
    assert.equal(await texts("#counters dd"), "10 11 11 4 10 of 10");
    assert.equal(await texts("#order-list li"), "i h c1 j g a b f c2 d e");
    const tree = "a+b c2 d L0 e L1 L2 f L3 L4 c1 g L5 j L6 L7 h L8 i L9 L10";
    assert.equal(await texts("#diagram .slot text:first-of-type"), tree);
    assert.equal(await texts("#counters dt"), "nodes regions pieces depth nodes painted");
    // Looking down and to the right from the eye, a is in front of h.
    const covering = () =>
      page.$$eval("#panorama g", (walls) =>
        walls.map((one) => one.dataset.wall).findLast((name) => /^[ah]$/.test(name)),
      );
    assert.equal(await covering(), "a");
    await act("check", "#unordered");
    assert.equal(await covering(), "h");
    for (const [step, words] of [
      ["1", /^a is the first wall/],
      ["45", /^Nothing is on the far side of i, so paint i. Its near side has no walls/],
      ["46", /^The far side of h is painted, so paint h/],
    ]) {
      await act("fill", "#timeline", step);
      assert.match(await text("#caption span"), words);
    }
    await page.focus("#diagram [aria-label='Leaf L0']");
    await act("press", "Enter");
    assert.match(await text("#caption"), /No walls are left in front of d/);
    const place = await text("#step-count");
    await drag([7, 1]);
    assert.equal(await text("#step-count"), place);
    await act("press", "End");
    assert.equal(await texts("#order-list li"), "d e c2 f a b g j c1 h i");
    assert.equal(await texts("#diagram .slot text:first-of-type"), tree);
    await act("selectOption", "#strategy", "fewest");
    assert.equal(await texts("#counters dd"), "10 11 10 4 10 of 10");

    await act("selectOption", "#strategy", "first");
    await drag([4, 2], [4, 5]);
    assert.match(await text("#caption"), /10 walls became 11 pieces in 9 nodes/);
    await act("check", "[value=draw]");
    await drag([0.5, 3], [0.5, 6]);
    assert.match(await text("#caption"), /11 walls became 13 pieces/);
    await act("check", "[value=erase]");
    await drag([0.5, 5]);
    assert.match(await text("#caption"), /10 walls/);

    // Only the last wall of what is left cuts nothing, so a tree with no cuts is a chain.
    await act("selectOption", "#map", "Herringbone");
    await act("selectOption", "#strategy", "fewest");
    assert.equal(await texts("#counters dd"), "14 15 14 14 14 of 14");
    await act("selectOption", "#strategy", "score");
    const [, , pieces, depth] = (await texts("#counters dd")).split(" ").map(Number);
    assert.ok(pieces === 15 && depth <= 9, `${pieces} pieces, ${depth} deep`);
  });

  await viewing("every key works, and the code panel is at the line that emitted each event", [], async () => {
    for (const [key, step] of Object.entries({ ArrowRight: 1, End: 61, ArrowLeft: 60, Home: 0 })) {
      await act("press", key);
      assert.equal(await text("#step-count"), `${step} / 61`);
    }
    for (const label of ["Pause", "Play"]) {
      await act("press", "Space");
      assert.equal(await text("#play"), label);
    }
    await page.focus("[data-grip=eye]");
    await act("press", "n");
    assert.match(await text("#caption"), /11 walls/);
    // The eye is just over wall a, which is 4 up.
    await page.focus("[data-grip=eye]");
    await act("press", "n");
    assert.equal(await text("#diagram .slot text"), "a+b");
    await page.focus("[data-grip='to 11']");
    await act("press", "Delete");
    await page.focus("[data-grip='to 10']");
    await act("press", "Delete");
    assert.match(await text("#caption"), /10 walls/);
    await page.focus("[data-grip=eye]");
    for (let i = 0; i < 3; ++i) await act("press", "ArrowDown");
    assert.match(await texts("#order-list li"), /c1 j g$/);
    await act("press", "r");
    assert.equal(await text("#step-count"), "0 / 61");
    await act("press", "f");
    await page.waitForFunction(() => document.fullscreenElement);
    await act("press", "f");
    await page.waitForFunction(() => !document.fullscreenElement);
    await act("press", "?");
    assert.ok(await page.isVisible("#keys"));
    await act("press", "Escape");
    await act("press", "g");
    for (let stop = 1; stop <= 8; ++stop) {
      assert.equal(await text("#tour-count"), `${stop} of 8`);
      const card = await page.locator("#tour").boundingBox();
      for (const part of ["#play", "#legend"])
        assert.ok(!overlap(card, await page.locator(part).boundingBox()), `${part} at ${stop}`);
      await act("press", "ArrowRight");
    }
    assert.ok(await page.isHidden("#tour"));
    assert.ok(await page.isHidden("#code-lines"));

    await act("click", "#code-open");
    await act("check", "#tracer-calls");
    const seen = await page.evaluate(() =>
      Array.from({ length: 60 }, (_, i) => {
        const find = (selector) => document.querySelector(selector);
        Object.assign(find("#timeline"), { value: i + 1 }).dispatchEvent(new Event("input"));
        const line = find("#code-lines .current");
        return [find("#code-file").title, line.dataset.line, line.textContent];
      }),
    );
    const calls = {};
    for (const [path, line, code] of seen) {
      assert.equal(readFileSync(inProject(path), "utf8").split("\n")[line - 1].trim(), code);
      const call = /(?:observer|tracer_?)\.(\w+)/.exec(code)[1];
      calls[call] = (calls[call] ?? 0) + 1;
    }
    assert.deepEqual(calls, { on_node: 10, classify: 19, on_leaf: 11, visit: 10, paint: 10 });
    await act("check", "[value=pseudo]");
    assert.equal(await text("#code-lines .current"), "paint the node's walls");
    await act("click", "#code-close");
    assert.ok(await page.isHidden("#code-lines"));
  });

  await viewing("the switches change what is shown, and never the run", [], async () => {
    const count = (selector) => page.locator(selector).count();
    await act("press", "End");
    for (const [show, lines, names] of [
      ["lines regions", true, true],
      ["lines", true, false],
      ["regions", false, true],
      ["none", false, false],
    ]) {
      await act("selectOption", "#show", show);
      assert.deepEqual(
        [(await count("#stage .old-line")) > 0, (await count("#stage .region-name")) > 0],
        [lines, names],
      );
    }
    await act("fill", "#timeline", "1");
    await act("click", "#code-open");
    assert.equal(await count("#code-toggles :checked"), 0);
    for (const [control, words] of [
      ["#comments", /\/\//],
      ["#tracer-calls", /\.on_node\(/],
      ["#long-names", /waiting_list/],
      ["[value=narrated]", /Make the node\./],
    ]) {
      assert.doesNotMatch(await text("#code-lines"), words);
      await act("check", control);
      assert.match(await text("#code-lines"), words);
    }
    assert.equal(await text("#step-count"), "1 / 61");
    for (const year of ["1969", "1980", "1991", "1993", "1996"]) assert.ok((await text("#text")).includes(year), year);
  });

  await viewing("a list leaves the arrows to the player, and a refused wall leaves nothing behind", [], async () => {
    assert.ok(await page.isHidden("#code-lines"));
    assert.ok((await page.locator("#text").boundingBox()).y < 100);
    await page.focus("[value=move]");
    await act("press", "Tab");
    assert.equal(await page.evaluate(() => document.activeElement.id), "play");
    await page.focus("#map");
    await act("press", "ArrowRight");
    assert.equal(await text("#step-count"), "1 / 61");
    await act("selectOption", "#strategy", "optimal");
    await page.focus("[data-grip=eye]");
    for (let i = 0; i < 8; ++i) await act("press", "n");
    assert.match(await text("#lesson-error"), /at most 16 walls/);
    await page.focus("[data-grip='to 15']");
    await act("press", "Delete");
    assert.ok(await page.isHidden("#lesson-error"));
    for (const map of ["Pinwheel", "Ten walls"]) await act("selectOption", "#map", map);
    assert.match(await text("#caption"), /15 walls/);
    assert.equal(await text("#code-file"), "walk.h");
    await act("check", "[value=draw]");
    assert.equal(await text("#hint"), "Drag to draw a wall.");
    await act("click", "#code-open");
    await openChapter("collision");
    await act("selectOption", "#body", "circle");
    assert.equal(await text("#code-file"), "slide.cpp");
  });

  await viewing("other chapters give their known answers, and the page fits a narrow window", [], async () => {
    await openChapter("kinds");
    await act("selectOption", "#kind", "leaf");
    assert.equal(await texts("#counters dd"), "1 2 7 1 2 of 2");
    assert.equal(await texts("#counters dt"), "node regions pieces depth leaves painted");
    await act("selectOption", "#kind", "solid-node");
    await act("fill", "#timeline", "1");
    assert.match(await text("#caption span"), /^a is the first wall/);
    await openChapter("dungeon");
    for (const [typed, used] of [
      ["-5", "0"],
      ["1e20", "999999"],
      ["6.5", "7"],
    ]) {
      await page.fill("#seed", typed);
      await act("press", "Enter");
      assert.equal(await page.inputValue("#seed"), used);
      assert.ok((await text("#caption")).includes(`Seed ${used} gives`));
    }
    for (const step of ["1", "4", "20", "27"]) await act("fill", "#timeline", step);
    assert.match(await text("#code-lines .current"), /join_one_of\(spare_\)/);
    await openChapter("order");
    await inNarrowWindow(async () => {
      for (const part of ["#play", "[href='#dungeon']"]) {
        const { x, y, width, height } = await page.locator(part).boundingBox();
        assert.ok(x + width <= 380 && y + height <= 700, part);
      }
      await act("click", "#to-text");
      assert.ok((await page.locator("#text").boundingBox()).y < 100);
    });
  });
}
