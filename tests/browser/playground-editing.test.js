// Checks that an edit changes what was meant, and nothing else.

import assert from "node:assert/strict";

import { SCREENS, boxOf, gesture, swipe } from "./harness.js";
import { linkTo, onOnePage } from "./playground-harness.js";

/** @import { Driver } from "./playground-harness.js" */

/** @param {string} map */
const toml = (map) => `map = """\n${map}\n"""\n`;
const ROOM = toml("$U:9 . . . @\n.    . . . .");
const FIELD = toml(Array.from({ length: 60 }, (_, y) => (y === 0 ? "$R:9" : ".") + " .".repeat(59)).join("\n"));

/** The text that was stored, since an editor draws only the lines in sight. @param {Driver} user */
const storedLevel = ({ page }) =>
  page.evaluate(() => String(JSON.parse(localStorage.getItem(`novikov draft ${history.state.id}`) ?? "").level));

/** @param {Driver} user */
const walls = async (user) =>
  (await storedLevel(user)).split("\n").slice(1).flatMap((row, y) => row.split(/ +/).flatMap((cell, x) => (cell === "#" ? `${x},${y}` : [])));

/** @param {Driver} user */
const viewOf = ({ page }, board = "#design-board") => page.locator(`${board} .nv-frame > svg`).getAttribute("viewBox");

/** Types the start of a word, and takes its completion. @param {Driver} user @param {string} typed @param {string} word */
async function complete({ page }, typed, word) {
  await page.keyboard.type(typed);
  await page.locator(".cm-tooltip-autocomplete .cm-completionLabel").getByText(word, { exact: true }).click();
}

onOnePage("painting", SCREENS.desktop, {
  async "a drag that leaves the map and comes back paints nothing between"(user) {
    const { page, go, press, pointOf } = user;
    await go(linkTo(ROOM, "", "design"));
    await press("wall");
    const path = await Promise.all([[0, 1], [0, 2.2], [4, 2.2], [4, 1]].map(pointOf));
    for (const [step, { x, y }] of path.entries()) {
      await page.mouse.move(x, y);
      if (step === 0) await page.mouse.down();
    }
    await page.mouse.up();
    assert.deepEqual(await walls(user), ["0,1", "4,1"]);
  },

  async "Ctrl+Z and its redo work after a button"({ page, press, level }) {
    const before = await level.text();
    await press("Add a row");
    const taller = await level.text();
    await page.keyboard.press("ControlOrMeta+z");
    assert.equal(await level.text(), before);
    await press("lava");
    await page.keyboard.press("ControlOrMeta+Shift+z");
    assert.deepEqual([await level.text(), taller === before], [taller, false]);
  },

  async "a brush with an empty or a wrong field paints nothing"({ page, press, stroke, level, sees }) {
    await level.paste(ROOM);
    for (const [tile, field, text] of [["button", "signal", ""], ["time gate", "tick", " "], ["portal", "letter", "7"]]) {
      await press(tile);
      await page.locator("#brush").getByLabel(field).fill(text);
      await stroke([1, 0]);
      await sees("#design-note", `fill in the brush's ${field}`);
      assert.equal(await level.text(), ROOM);
    }
  },

  async "the start moves with its heading and energy, by the brush or by a drag, and a second is added on request"(user) {
    const { page, press, stroke, level } = user;
    await press("start");
    await stroke([1, 0], [1, 1]);
    assert.equal(await level.text(), toml(". .    . . @\n. $U:9 . . ."));
    await press("Select");
    await stroke([1, 1], [3, 0]);
    assert.equal(await level.text(), toml(". . . $U:9 @\n. . . .    ."));
    await press("start");
    await page.getByLabel("add another robot").check();
    await stroke([3, 1]);
    assert.equal(await level.text(), toml(". . . $U:9 @\n. . . $U:9 ."));
  },

  async "a zoomed map keeps still under clicks, hides no stroke, and pans by the wheel"(user) {
    const { page, go, press } = user;
    await go(linkTo(FIELD, "", "design"));
    await press("wall");
    await press("Whole map");
    const [frame, before] = [await boxOf(page.locator("#design-board .nv-frame")), await viewOf(user)];
    for (let clicks = 0; clicks < 3; clicks++) await page.mouse.click(frame.right - 60, frame.bottom - 30);
    const [cell, ...others] = await walls(user);
    assert.deepEqual([others, await viewOf(user)], [[], before]);
    await page.mouse.down();
    await page.mouse.move(frame.right - 60, frame.bottom + 150);
    await page.mouse.up();
    assert.deepEqual(await walls(user), [cell]);
    await page.mouse.move(frame.x + 200, frame.y + 200);
    await page.mouse.wheel(0, 200);
    await page.locator(`#design-board .nv-frame > svg:not([viewBox="${before}"])`).waitFor();
  },
});

onOnePage("fingers on a map", SCREENS.phone, {
  async "a pinch paints nothing, and two fingers pan and zoom a large map"(user) {
    const { page, go, press } = user;
    await go(linkTo(FIELD, "", "design"));
    await press("wall");
    await press("Whole map");
    const [{ x, y }, before] = [await boxOf(page.locator("#design-board .nv-frame")), await viewOf(user)];
    const at = (/** @type {number} */ dx, /** @type {number} */ dy) => ({ x: x + dx, y: y + dy });
    await gesture(page, [at(160, 150), at(40, 60)], [at(220, 150), at(160, 60)]);
    const [[left, top, width], [oldLeft, oldTop, oldWidth]] = [await viewOf(user), before].map((box) => String(box).split(" ").map(Number));
    assert.ok(left > oldLeft && top > oldTop && width < oldWidth * 0.7);
    assert.deepEqual(await walls(user), []);
  },

  async "one finger pans in Play, until the robot acts"(user) {
    const { page, press, play } = user;
    await press("Play");
    const [{ x, y }, before] = [await boxOf(page.locator("#play-board .nv-frame")), await viewOf(user, "#play-board")];
    await swipe(page, { x: x + 250, y: y + 150 }, { x: x + 50, y: y + 50 });
    assert.notEqual(await viewOf(user, "#play-board"), before);
    await play("sleep");
    await page.locator(`#play-board svg[viewBox="${before}"]`).waitFor();
  },

  async "a pinch paints nothing on a small map either"(user) {
    const { page, go, press, pointOf } = user;
    await go(linkTo(ROOM, "", "design"));
    await press("wall");
    const [a, b, c, d] = await Promise.all([[2, 1], [1, 1], [3, 1], [4, 1]].map(pointOf));
    await gesture(page, [a, b], [c, d]);
    assert.deepEqual(await walls(user), []);
  },
});

const VAULT = `# Two keys.\nhint = '''\nrewinds = 7\n[[gate]]\n'''\n${toml("$R:9 +:0 +:1 [:5 @")}`;

onOnePage("a level's text", SCREENS.desktop, {
  async "the controls for rewinds and gates change their keys, and nothing else"({ page, go, press, level, sees }) {
    await go(linkTo(VAULT, "", "design"));
    /** @param {string} label @param {string} text */
    async function enter(label, text) {
      await page.locator("#settings").getByLabel(label).fill(text);
      await page.keyboard.press("Tab");
    }
    await enter("rewinds", "2");
    await press("Add a gate");
    const top = VAULT.replace("map =", "rewinds = 2\nmap =");
    assert.equal(await level.text(), `${top}\n[[gate]]\nsignal = 5\nall = [0, 1]\n`);
    await enter("Gate 1: while all are on", "0");
    await page.keyboard.type("1");
    await page.getByLabel("Gate 1: stays on").check();
    const gated = `${top}\n[[gate]]\nsignal = 5\nall = [0]\nnone = [1]\nlatch = true\n`;
    assert.equal(await level.text(), gated);
    for (const [text, complaint] of [["5", /^Not changed: .*5/], ["", "give the signals' numbers"]]) {
      await enter("Gate 1: while all are on", String(text));
      await sees("#settings-note", complaint);
      assert.deepEqual([await level.text(), await page.getByLabel("Gate 1: while all are on").inputValue()], [gated, "0"]);
    }
    await press("Remove gate 1");
    await enter("rewinds", "0");
    assert.equal(await level.text(), VAULT);
    await page.keyboard.press("ControlOrMeta+z");
    assert.equal(await page.locator("#rewinds").inputValue(), "2");
  },

  async "every completion of a setting leaves a level, wherever it is typed"(user) {
    const { page, level } = user;
    await level.paste(`\n${toml("$R:9 +:0 +:1 [:2 @")}`);
    await level.content.press("ControlOrMeta+Home");
    await complete(user, "[[ga", "[[gate]]");
    for (const word of ["latch", "rewinds", "deadline", "format", "[names]"]) {
      await level.content.press("ControlOrMeta+End");
      await complete(user, word.slice(0, 4), word);
      assert.equal(await page.locator("#level-problems .error").count(), 0, word);
      if (word === "latch") await page.keyboard.press("Enter");
    }
    const keys = "rewinds = 1\ndeadline = 20\nformat = 2\n";
    assert.equal(await level.text(), `${keys}${toml("$R:9 +:0 +:1 [:2 @")}\n[[gate]]\nsignal = 2\nall = [0, 1]\nlatch = true\n[names]\n0 = "vault"`);
  },

  async "a sheet that is pasted into the map keeps its empty cells"({ page, level, sees }) {
    for (const sheet of ["$R:9\t\t@\r\n\t#\t\r\n", "$R:9,,@\n,#\n"]) {
      await level.paste('map = """\n"""');
      await page.keyboard.press("Home");
      await level.paste(sheet, { atCaret: true });
      assert.equal(await level.text(), 'map = """\n$R:9 . @\n. # .\n"""');
    }
    await level.paste(toml("$R:9\t\t@\n#\t#\t"));
    await sees("#level-problems", "empty cells are skipped");
  },
});

onOnePage("a program's text", SCREENS.desktop, {
  async "a program comes out as it is typed, with no spare bracket"({ page, go, program }) {
    await go(linkTo("$R:9,@"));
    await program.content.click();
    await page.keyboard.type("repeat(2) {\nlook;\nifOpen {\nfd; // }\n}\nifClosed { rt; }\n}\nlt;");
    assert.equal(await program.text(), "repeat(2) {\n    look;\n    ifOpen {\n        fd; // }\n    }\n    ifClosed { rt; }\n}\nlt;");
  },

  async "a completed loop has its count, and its brackets can be typed over"(user) {
    const { page, program } = user;
    await program.content.press("ControlOrMeta+a");
    await complete(user, "repe", "repeat");
    assert.equal(await program.text(), "repeat(3) {\n    \n}");
    await page.keyboard.type("5)");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.type("fd;} rt;");
    assert.equal(await program.text(), "repeat(5) {\n    fd;\n} rt;");
  },

  async "Ctrl+Z works after a button"({ page, press, program }) {
    await program.paste("lt;");
    await press("Solution");
    await press("Use this program");
    await page.keyboard.press("ControlOrMeta+z");
    assert.equal(await program.text(), "lt;");
  },
});
