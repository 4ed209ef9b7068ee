// The File menu.

import { linkTo } from "./address.js";
import { byId, onClick } from "./elements.js";
import { readFiles, saveFile } from "./files.js";
import { announce } from "./notice.js";
import { formatOf } from "./reading.js";

/** @import { Desk } from "./desk.js" */
/** @import { Draft, Drafts } from "./drafts.js" */

const NEW_LEVEL = `title = "My level"

map = """
$R:20 . . . . . .
.     . . . . . .
.     . . . . . .
.     . . . . . @
"""
`;

/**
 * @param {Desk} desk
 * @param {Drafts} store
 * @param {{visit: (draft: Draft, mode?: string) => void, mode: () => string}} page
 */
export function setUpMenu(desk, store, { visit, mode }) {
  const [menu, picker] = [byId("menu"), /** @type {HTMLInputElement} */ (byId("files"))];

  picker.addEventListener("change", async () => {
    const files = [...(picker.files ?? [])];
    picker.value = "";
    try {
      const { level, program } = await readFiles(files);
      if (level !== undefined) visit(store.adopt({ level, program: program ?? "" }, "own"), program === undefined ? "design" : "program");
      else if (program !== undefined) desk.useProgram(program);
    } catch (error) {
      announce(`Nothing was opened: ${error instanceof Error ? error.message : error}.`);
    }
  });
  onClick("open", () => picker.click());
  onClick("new", () => visit(store.create({ level: NEW_LEVEL, program: "" }), "design"));
  onClick("save-level", () => saveFile(desk.draft.title, formatOf(desk.draft.level), desk.draft.level));
  onClick("save-program", () => saveFile(desk.draft.title, "robot", desk.draft.program));
  onClick("share", async () => {
    try {
      await navigator.clipboard.writeText(linkTo(desk.draft, mode()));
      announce("Copied. The link holds the level and the program.");
    } catch {
      announce("This browser would not copy it. The page's address is the same link.");
    }
  });
  const restore = onClick("restore", () => {
    const { id, level, program, title } = desk.draft;
    store.create({ level, program, title });
    desk.editors.level.replace(store.exampleOf(id)?.level ?? level);
    announce("Your version is kept among your levels.");
  });
  const remove = onClick("delete", () => {
    if (!confirm(`Delete “${desk.draft.title}” and its program for good?`)) return;
    store.remove(desk.draft.id);
    visit(store.all()[0]);
  });

  menu.addEventListener("beforetoggle", () => {
    remove.hidden = Boolean(store.exampleOf(desk.draft.id));
    restore.hidden = !remove.hidden || Boolean(desk.example);
  });
  menu.addEventListener("click", () => menu.hidePopover());
}
