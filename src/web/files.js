// Reads the files that the visitor hands to the page, and saves files for them. No file is sent anywhere.

import { withGesture } from "./gesture.js";

/** @typedef {[name: string, bytes: Uint8Array<ArrayBuffer>][]} NamedFiles */
/** @typedef {[name: string, file: File][]} UnreadFiles */

/** Starts the name of everything that we keep in the browser's storage, which other pages of the site share. */
const STORAGE_PREFIX = "phong-lab:";
/** The most that one drop may bring. The program has 4 GB of memory for everything. */
const MAX_BYTES = 2 ** 30;
const MAX_FILES = 10000;
/** A page is not told when a download has ended, so it keeps the bytes for this many milliseconds. */
const DOWNLOAD_LIFETIME = 60000;

/** The visitor has handed over more files, or more bytes, than the limits allow. */
export class TooMuch extends Error {}

/**
 * @param {UnreadFiles} files
 * @returns {Promise<NamedFiles>}
 */
async function read(files) {
  const totalBytes = files.reduce((sum, [, file]) => sum + file.size, 0);
  if (files.length > MAX_FILES || totalBytes > MAX_BYTES) {
    throw new TooMuch();
  }
  return Promise.all(files.map(async ([name, file]) => [name, new Uint8Array(await file.arrayBuffer())]));
}

/**
 * Adds a file, or every file in a folder and its subfolders, to `found`.
 * @param {FileSystemEntry} entry
 * @param {UnreadFiles} found
 */
async function collect(entry, found) {
  if (found.length > MAX_FILES) {
    throw new TooMuch();
  }
  if (entry.isFile) {
    const fileEntry = /** @type {FileSystemFileEntry} */ (entry);
    found.push([entry.fullPath, await new Promise((resolve, reject) => fileEntry.file(resolve, reject))]);
    return;
  }
  // A folder's entries come in batches, and an empty batch is the last.
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  while (true) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) {
      return;
    }
    for (const child of batch) {
      await collect(child, found);
    }
  }
}

/**
 * Reads what was dropped or pasted, including the contents of folders.
 * @param {DataTransfer | null} transfer
 * @returns {Promise<NamedFiles>}
 */
export async function dropped(transfer) {
  // The browser empties the transfer at the first `await`, so everything is taken from it before that.
  const items = [...(transfer?.items ?? [])]
    .filter((item) => item.kind === "file")
    .map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));

  /** @type {UnreadFiles} */
  const found = [];
  for (const { entry, file } of items) {
    if (entry?.isDirectory) {
      await collect(entry, found);
    } else if (file) {
      found.push([file.name, file]);
    }
  }
  return read(found);
}

/**
 * Shows the browser's file dialog, and reads what the visitor chooses. The list is empty if they cancel.
 * @param {string} extensions Separated by commas, such as ".obj,.stl". Empty for any file.
 * @param {boolean} allowsSeveral
 * @param {boolean} asksForFolder
 * @returns {Promise<NamedFiles>}
 */
export async function choose(extensions, allowsSeveral, asksForFolder) {
  const input = document.createElement("input");
  input.type = "file";
  input.accept = extensions;
  input.multiple = allowsSeveral;
  input.webkitdirectory = asksForFolder;
  const closed = new Promise((resolve) => {
    input.onchange = resolve;
    input.oncancel = resolve;
  });
  // Unlike `click`, `showPicker` says so if the browser refuses. Safari has it from version 16.
  if (await withGesture(() => (input.showPicker ?? input.click).call(input), "choose")) {
    await closed;
  }
  return read([...(input.files ?? [])].map((file) => [file.webkitRelativePath || file.name, file]));
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function download(name, bytes) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_LIFETIME);
}

/**
 * Keeps a text in the browser's storage. With no text, it removes what was kept.
 * @param {string} name
 * @param {string | undefined} text
 */
export function store(name, text) {
  if (text === undefined) {
    localStorage.removeItem(STORAGE_PREFIX + name);
  } else {
    localStorage.setItem(STORAGE_PREFIX + name, text);
  }
}

/**
 * Everything that `store` has kept, in this visit or an earlier one.
 * @returns {NamedFiles}
 */
export function stored() {
  try {
    return Object.entries(localStorage)
      .filter(([key]) => key.startsWith(STORAGE_PREFIX))
      .map(([key, text]) => [key.slice(STORAGE_PREFIX.length), new TextEncoder().encode(text)]);
  } catch {
    // Storage is blocked. The first attempt to store something reports that.
    return [];
  }
}

/**
 * Each tab holds a lock on its recovery copy until it closes, so that no other tab offers that copy.
 * @returns {Promise<(name: string) => boolean>} A function that takes a lock, and returns whether it was free.
 */
export async function lockTaker() {
  // Only secure pages have locks.
  const locks = await navigator.locks?.query().catch(() => null);
  const takenNames = new Set((locks?.held ?? []).map((lock) => lock.name));
  return (name) => {
    const lockName = STORAGE_PREFIX + name;
    if (takenNames.has(lockName)) {
      return false;
    }
    // Without this, a tab would be offered its own copy.
    takenNames.add(lockName);
    const holdForever = () => new Promise(() => {});
    navigator.locks?.request(lockName, { ifAvailable: true }, holdForever).catch(() => {});
    return true;
  };
}
