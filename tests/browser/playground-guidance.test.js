// Checks that what the page says is true, helps, and can be seen.

import assert from "node:assert/strict";

import { SCREENS, boxOf, isInSight } from "./harness.js";
import { address, linkTo, onOnePage } from "./playground-harness.js";

/** @import { Driver } from "./playground-harness.js" */

/** @param {Driver} user */
async function askHint({ page, press }) {
  await press("Hint");
  return page.locator("#program-answer p", { hasText: /^(One way|It needs|No )/ }).innerText();
}

/** Writes each hint where it says, a statement or a brace to a line. @param {Driver} user @param {string} start */
async function followHints(user, start) {
  const split = (/** @type {string} */ text) => text.match(/[^\s;{}][^;{}]*[;{]|\}/g) ?? [];
  const lines = [...split(start)];
  for (let hints = 0; hints < 20; hints++) {
    await user.program.paste(lines.join("\n") || " ");
    const hint = await askHint(user);
    if (hint === "It needs nothing more.") return lines.join(" ");
    const [, next, side, line] = hint.match(/^One way to win goes on with (.*[;}])(?: (inside|after) the \S+ block of line (\d+))?[,.]/) ?? assert.fail(hint);
    let at = side === "inside" ? Number(line) : lines.length;
    for (let depth = 0; at < lines.length && (depth > 0 || lines[at] !== "}"); at++) depth += Number(lines[at].endsWith("{")) - Number(lines[at] === "}");
    lines.splice(at, 0, ...split(next));
  }
  return assert.fail(`the hints have no end: ${lines.join(" ")}`);
}

/** @param {Driver} user */
const ownLevels = ({ page }) => page.locator('#levels [label="Your levels"] option').allTextContents();

const FORK = "map = '''\n$R:8 |:0:--:++ @\n|:0:++:-- . .\n'''";
const DOOR = "rewinds = 1\nmap = '^:0 $R:9 . [:0 @'";

onOnePage("hints for a program", SCREENS.desktop, {
  async "following them wins a level that needs a branch"(user) {
    await user.go(linkTo(FORK));
    assert.match(await followHints(user, ""), /^look; if\w+ \{ \w+;/);
    await user.shows("win");
  },

  async "they go inside a block of one's own, closed or not"(user) {
    const { go, program } = user;
    await go(linkTo(FORK));
    for (const [start, next] of [["look;\nifOpen {\n}", "fd; inside the ifOpen"], ["look;\nifClosed {", "rt; inside the ifClosed"]]) {
      await program.paste(start);
      assert.match(await askHint(user), new RegExp(`goes on with ${next} block of line 2`));
    }
    await go(linkTo("$R:6,,,,,,@"));
    for (const loop of ["repeat(3)", "forever"]) assert.ok((await followHints(user, `${loop} { }`)).startsWith(`${loop} { fd;`));
  },

  async "they go inside a branch that never runs"(user) {
    await user.pick("newcomb");
    await user.program.paste("fd; look;\nifClosed { rt; }");
    assert.match(await askHint(user), /goes on with fd; inside the ifClosed block of line 2/);
  },
});

onOnePage("marks and links", SCREENS.desktop, {
  async "the stored solution earns no mark, however it is laid out, and one's own program does"({ page, go, press, program, shows, sees }) {
    await go();
    const [{ solution }] = await (await page.request.get(`${address}examples.json`)).json();
    await press("Program");
    await program.paste(`${solution} `);
    await sees("#status", "earns no ✓");
    await press("Solution");
    await program.paste("fd;fd;rt;fd;fd;lt;fd;fd;lt;fd;fd; slp; // mine");
    await sees("#status", "earns no ✓");
    assert.ok(await page.locator("#won").isHidden());
    await program.paste("repeat(2) { fd; } rt; fd; fd; lt; fd; fd; lt; fd; fd;");
    await shows("win");
    assert.ok(await page.locator("#won").isVisible());
  },

  async "hitting on the solution unseen earns one"({ page, go, program, shows }) {
    await go(linkTo("title = 'Unseen'\nmap = '$R:2 . @'\nsolution = 'fd; fd; // walk'"));
    await program.paste("fd; fd;");
    await shows("win");
    assert.ok(await page.locator("#won").isVisible());
  },

  async "a friend's link earns none, even after a reload and a space"({ page, go, program, sees }) {
    await go(linkTo("title = 'Hall'\nmap = '$R:3 . @'", "fd; fd;"));
    await sees("#status", "earns no ✓");
    await page.reload();
    await program.paste("fd;  fd; ");
    await sees("#status", "earns no ✓");
    assert.ok(await page.locator("#won").isHidden());
  },

  async "links to one level share a draft and lose no program, and levels of one title are told apart"(user) {
    const { page, go, pick, program, sees } = user;
    const mine = await page.locator("#levels").inputValue();
    for (const text of ["lt;", "rt;", "look;"]) await go(linkTo("title = 'Hall'\nmap = '$R:3 . @'", text));
    await sees("#replaced", /^Replaced programs \(2\)rt;.*lt;/);
    assert.equal(await program.text(), "look;");
    await go(linkTo("title = 'Hall'\nmap = '$R:4 . @'", "lt;"));
    assert.deepEqual(await ownLevels(user), ["Unseen ✓", "Hall", "Hall, from links", "Hall (2)"]);
    await pick(mine);
    assert.equal(await program.text(), "fd;  fd; ");
  },

  async "a reload that crosses a change of the address is not taken for a link"(user) {
    const { page, program, sees } = user;
    const [outdated, before] = [page.url(), await ownLevels(user)];
    await program.paste("rt; // newer");
    await page.waitForURL(/newer/);
    await page.evaluate((link) => history.replaceState(null, "", link), outdated);
    await page.reload();
    await sees("#program-editor", "newer");
    assert.deepEqual(await ownLevels(user), before);
  },

  async "a link that is cut anywhere stores nothing, and says so"(user) {
    const { page, go, level } = user;
    const text = "title = 'Cut é'\nmap = '$R:3 . @'";
    await go(linkTo(text, "fd; // é", "design"));
    const link = page.url();
    await user.pick("spiral");
    await page.evaluate(() => localStorage.clear());
    const older = linkTo(text, "fd; // é");
    const cuts = Array.from({ length: link.length - link.indexOf("&") }, (_, less) => link.slice(0, -1 - less));
    const unnoticed = await page.evaluate(async (links) => {
      const [notice, missed] = [/** @type {Element} */ (document.getElementById("notice")), /** @type {string[]} */ ([])];
      for (const link of links) {
        notice.replaceChildren();
        history.replaceState(null, "", link);
        dispatchEvent(new PopStateEvent("popstate"));
        if (!notice.textContent?.includes("cut short")) missed.push(link);
      }
      return missed;
    }, [...cuts.filter((_, index) => index < 12 || index % 9 === 0), older.slice(0, older.indexOf("%40")), older.slice(0, -3)]);
    assert.deepEqual([unnoticed, await ownLevels(user)], [[], []]);
    await go(link);
    assert.equal(await level.text(), text);
  },
});

onOnePage("playing", { viewport: { width: 1360, height: 820 } }, {
  async "a rewind that can't be had says so"({ page, go, play, sees }) {
    await go();
    await play("rewind");
    await sees("#notice", "This level has no rewinds.");
    await go(linkTo(DOOR, "", "play"));
    await play("rewind rewind");
    await sees("#news", "You have no rewind left, so you only wait.");
    await page.getByRole("button", { name: "Restart" }).click();
  },

  async "the keys are the robot's after Help, the File menu and the list of levels"({ page, play, sees }) {
    const id = await page.locator("#levels").inputValue();
    for (const [turn, control] of ["#open-reference", "#open-menu", "#levels"].entries()) {
      await page.locator(control).click();
      await page.keyboard.press("Escape");
      await play(turn < 2 ? "sleep" : "lt");
      await sees("#gauges", `tick ${turn + 1}`);
    }
    assert.deepEqual([await page.locator("#levels").inputValue(), await page.locator("dialog[open], :popover-open").count()], [id, 0]);
    await page.locator("#levels").click();
    for (const key of ["Home", "ArrowDown", "Enter", "ArrowLeft"]) await page.keyboard.press(key);
    await sees("#title", "Spiral");
    await sees("#gauges", "tick 1");
  },

  async "a list that Tab has reached keeps its arrows"({ page, sees }) {
    await page.locator("#previous").focus();
    for (const key of ["Tab", "ArrowUp"]) await page.keyboard.press(key);
    await sees("#title", "First steps");
  },

  async "a won play that loses as a program says why"({ page, go, play, press, program, sees, shows }) {
    await go(linkTo(`title = 'Again'\n${DOOR}`, "", "play"));
    await page.locator("#gauges").click();
    await play("fd sleep");
    await page.keyboard.press("Shift+ArrowUp");
    await play("fd rewind lt lt fd");
    await press("Make it a program");
    await sees("#from-play", /^Your play won, but a play is one timeline.* from the future doesn't come about/);
    await program.paste("fd;");
    await press("Design");
    await press("Program");
    await shows("lose");
    assert.ok(await page.locator("#from-play").isHidden());
  },

  async "Newcomb's graph has room for all its columns"({ page, pick, press, shows }) {
    await pick("newcomb");
    await press("Solution");
    await press("Use this program");
    await shows("win");
    await page.locator('.nv-node[style*="width"]').first().waitFor();
    assert.ok(await page.locator(".nv-graph .nv-pane").evaluate(({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth));
  },
});

onOnePage("a small phone", { ...SCREENS.phone, viewport: { width: 375, height: 620 } }, {
  async "a debt's sentence is in sight with the map and the pad"({ page, go, pick, play, sees }) {
    await go();
    await pick("grandfather");
    await play("fd fd fd fd");
    await sees("#news", "Your first self walks through door 0 at (1, 0) at tick 1.");
    for (const part of ["#play-board", "#news p", '#pad [value="fd"]']) assert.ok(await isInSight(page.locator(part)), part);
  },

  async "a hint leaves the map in sight, in Play and in Program"(user) {
    const { page, pick, press, program, sees, shows } = user;
    await pick("porter-keys");
    await press(/^Hint/);
    await sees("#play-answer", "Do it");
    for (const part of ["#play-board", "#play-answer"]) assert.ok(await isInSight(page.locator(part)), part);
    await pick("first-steps");
    await press("Program");
    await program.paste("fd;");
    await shows("lose");
    await askHint(user);
    for (const part of ["#viewer .nv-map", "#program-answer"]) assert.ok(await isInSight(page.locator(part)), part);
  },

  async "a node that is tapped leaves the map in sight"({ page }) {
    const node = page.locator(".nv-node").last();
    await node.tap();
    assert.deepEqual([await isInSight(node), await isInSight(page.locator("#viewer .nv-map"))], [true, true]);
  },

  async "the editor keeps its distance from the top, whatever is drawn above it"({ page, go, program, shows }) {
    await go(linkTo("$R:2,@"));
    const distance = async () => (await boxOf(page.locator("#program-editor"))).y - (await boxOf(page.locator("#modes"))).y;
    const before = await distance();
    for (const [text, verdict] of [["lt;", "lose"], ["fd;", "win"]]) {
      await program.paste(text);
      await shows(verdict);
      assert.ok(Math.abs((await distance()) - before) < 4, verdict);
    }
  },
});
