// A power cut: the host is killed, and its files in home fall back to the bytes and names that it last synced.
import fs from "node:fs";
import path from "node:path";

const isDatabase = (name) => name.startsWith("foregone.db");

/** The files that fall back. The system may have written the others out unasked, so each can be ahead of the rest. */
export const CUTS = {
  cut: () => true,
  "cut database": isDatabase,
  "cut files": (name) => !isDatabase(name),
};

const namesIn = (folder) => (fs.existsSync(folder) ? fs.readdirSync(folder) : []);
const filesIn = (folder) => namesIn(folder).filter((name) => fs.statSync(path.join(folder, name)).isFile());
const inodeOf = (file) => String(fs.statSync(file, { bigint: true }).ino);

/** Those that the host fills. What a command writes is the command's to sync. */
function foldersOf({ home }) {
  const shelves = namesIn(path.join(home, "tasks")).map((task) => path.join(home, "tasks", task, "artifacts"));
  return [home, ...shelves].filter((folder) => fs.existsSync(folder));
}

/** Takes home as it is now for synced. Gives the folder for the shim's FAULT_DISK. */
export function newDisk(world, scope) {
  const disk = path.join(world.folder, "disk");
  fs.mkdirSync(disk);
  for (const folder of foldersOf(world)) {
    const lines = filesIn(folder).map((name) => {
      const file = path.join(folder, name);
      // Held open, so that no later file gets the same inode.
      const held = fs.openSync(file);
      scope.after(() => fs.closeSync(held));
      fs.copyFileSync(file, path.join(disk, inodeOf(file)));
      return `${inodeOf(file)} ${name}\n`;
    });
    fs.writeFileSync(path.join(disk, inodeOf(folder)), lines.join(""));
  }
  return disk;
}

export function dropUnsynced(world, disk, fallsBack) {
  const synced = (inode) => (fs.existsSync(path.join(disk, inode)) ? fs.readFileSync(path.join(disk, inode)) : "");
  for (const folder of foldersOf(world)) {
    for (const name of filesIn(folder).filter(fallsBack)) fs.rmSync(path.join(folder, name));
    for (const [, inode, name] of String(synced(inodeOf(folder))).matchAll(/^(\d+) (.*)$/gm)) {
      if (fallsBack(name)) fs.writeFileSync(path.join(folder, name), synced(inode), { mode: 0o600 });
    }
  }
}
