// The visitor's files on their way in and out. None of them is sent anywhere.

/** @typedef {[string, Uint8Array][]} NamedFiles */

const STORED = "phong-lab:";
/** All that one drop may bring. The program has 4 GB for everything. */
const MOST_BYTES = 2 ** 30;
const MOST_FILES = 10000;

export class TooMuch extends Error {}

/** @param {[string, File][]} files @returns {Promise<NamedFiles>} */
export async function read(files) {
  if (files.length > MOST_FILES || files.reduce((sum, [, file]) => sum + file.size, 0) > MOST_BYTES) throw new TooMuch();
  return Promise.all(files.map(async ([name, file]) => [name, new Uint8Array(await file.arrayBuffer())]));
}

/** @param {FileSystemEntry} entry @param {[string, File][]} found */
async function collect(entry, found) {
  if (found.length > MOST_FILES) throw new TooMuch();
  if (entry.isFile) return found.push([entry.fullPath, await new Promise((...ends) => entry.file(...ends))]);
  const reader = entry.createReader();
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const child of batch) await collect(child, found);
  }
}

/** With all that is in any folder. @param {DataTransfer} transfer @returns {Promise<NamedFiles>} */
export async function dropped(transfer) {
  // The transfer is emptied at the first wait.
  const items = [...transfer.items].filter((it) => it.kind === "file").map((it) => [it.webkitGetAsEntry(), it.getAsFile()]);
  const found = [];
  for (const [entry, file] of items) {
    if (entry?.isDirectory) await collect(entry, found);
    else if (file) found.push([file.name, file]);
  }
  return read(found);
}

/** @param {string} accept @param {boolean} multiple @param {boolean} folder @returns {Promise<NamedFiles>} */
export async function choose(accept, multiple, folder) {
  const input = Object.assign(document.createElement("input"), { type: "file", accept, multiple, webkitdirectory: folder });
  await new Promise((done) => {
    input.onchange = input.oncancel = done;
    input.click();
  });
  return read([...input.files].map((file) => [file.webkitRelativePath || file.name, file]));
}

/** @param {string} name @param {Uint8Array} bytes */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** @param {string} name @param {string | undefined} text */
export function store(name, text) {
  if (text === undefined) localStorage.removeItem(STORED + name);
  else localStorage.setItem(STORED + name, text);
}

/** @returns {NamedFiles} */
export function stored() {
  try {
    const ours = Object.entries(localStorage).filter(([key]) => key.startsWith(STORED));
    return ours.map(([key, text]) => [key.slice(STORED.length), new TextEncoder().encode(text)]);
  } catch {
    // Storage is blocked. The first attempt to store something says so.
    return [];
  }
}

/** Each tab holds a lock on its recovery copy. @returns {Promise<(name: string) => boolean>} */
export async function claims() {
  const held = (await navigator.locks?.query().catch(() => null))?.held ?? [];
  const taken = new Set(held.map((lock) => lock.name));
  return (name) => {
    if (taken.has(STORED + name)) return false;
    // Or a tab would be offered its own copy.
    taken.add(STORED + name);
    navigator.locks?.request(STORED + name, { ifAvailable: true }, () => new Promise(() => {})).catch(() => {});
    return true;
  };
}
