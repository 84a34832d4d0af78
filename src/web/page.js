// Loads the program, and does for it what `base/platform/browser/page.rs` asks.

import * as files from "./files.js";
import { joinKeyboard } from "./keyboard.js";
import { fetchFile } from "./site.js";

const WORDS = {
  loading: ["Loading…", "正在加载…"],
  private: ["It runs on this computer. Your files and pictures never leave it.", "程序在这台电脑上运行，你的文件和图片不会被上传。"],
  noWebGl: [
    "Phong Lab needs WebGL2, which this browser lacks or has switched off. Turn on hardware acceleration, or try a recent Chrome, Edge, Firefox or Safari.",
    "Phong Lab 需要 WebGL2，但这个浏览器不支持或已将其关闭。请开启硬件加速，或改用新版的 Chrome、Edge、Firefox 或 Safari。",
  ],
  lost: [
    "The browser has taken the graphics card away from this page. Reload, and any unsaved edits will be offered.",
    "浏览器收回了这个页面的显卡。请重新加载，未保存的修改可以恢复。",
  ],
  failed: ["Phong Lab has stopped. Reload, and any unsaved edits will be offered.", "Phong Lab 已停止。请重新加载，未保存的修改可以恢复。"],
  unloaded: ["Phong Lab could not be loaded.", "无法加载 Phong Lab。"],
  tooMuch: ["That is too much at once: the most is 10,000 files, or 1 GB.", "一次的文件太多：最多 10,000 个文件或 1 GB。"],
  reload: ["Reload", "重新加载"],
};

/** @param {keyof typeof WORDS} key @returns {string} */
const say = (key) => WORDS[key][Number(navigator.language.startsWith("zh"))];
/** @param {string} id @returns {HTMLElement} */
const element = (id) => document.getElementById(id);
const version = new URL(import.meta.url).search;
const canvas = element("lab");
let hasStopped = false;

/** Only the first cause is worth telling. @param {keyof typeof WORDS} key @param {unknown} detail */
function stop(key, detail = "") {
  if (hasStopped) return;
  hasStopped = true;
  [element("message").textContent, element("detail").textContent] = [say(key), String(detail)];
  [element("cover").hidden, element("progress").hidden] = [false, true];
  Object.assign(element("reload"), { textContent: say("reload"), hidden: false, onclick: () => location.reload() });
}

/** It is unpacked here, since a static host may not compress it. @returns {Promise<WebAssembly.Module>} */
async function fetchProgram() {
  const response = await fetch(`lab.wasm.bin${version}`);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  const progress = Object.assign(element("progress"), { max: Number(document.querySelector("[data-bytes]").dataset.bytes) });
  const count = (chunk, onward) => {
    progress.value += chunk.length;
    onward.enqueue(chunk);
  };
  const bytes = response.body.pipeThrough(new TransformStream({ transform: count })).pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(bytes, { headers: { "content-type": "application/wasm" } }));
}

/** @param {WebAssembly.Module} program @param {files.NamedFiles} parcel */
function startWorkerJob(program, parcel) {
  const worker = new Worker(`worker.js${version}`, { type: "module" });
  const answer = new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => (data.parcel ? resolve(data.parcel) : reject(data.error));
    worker.onerror = (event) => reject(event.message);
  });
  worker.postMessage({ program, parcel });
  return { answer: () => answer, stop: () => worker.terminate() };
}

/** Unlike a timer, it waits no longer than it must. @returns {Promise<void>} */
function nextTask() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = () => resolve(port1.close())));
}

/** @param {Promise<files.NamedFiles>} parcel @returns {Promise<files.NamedFiles>} */
const unlessRefused = (parcel) =>
  parcel.catch((error) => {
    alert(error instanceof files.TooMuch ? say("tooMuch") : String(error));
    return [];
  });

/** The path that `?scene=` leads to, or nothing if that is on another site. @param {string} written @returns {string} */
function pathOf(written) {
  try {
    const address = new URL(written, location.href);
    return address.origin === location.origin ? decodeURIComponent(address.pathname) : "";
  } catch {
    return "";
  }
}

async function start() {
  [element("message").textContent, element("detail").textContent] = [say("loading"), say("private")];
  const trial = document.createElement("canvas").getContext("webgl2");
  if (!trial) return stop("noWebGl");
  canvas.addEventListener("webglcontextlost", () => stop("lost"));
  addEventListener("hashchange", () => location.reload());
  for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
  // Only secure pages have a clipboard of this kind.
  navigator.clipboard ??= { writeText: async (text) => void prompt("", text) };

  const [program, lab, claim] = await Promise.all([fetchProgram(), import(`./lab.js${version}`), files.claims()]);
  globalThis.page = {
    fetchFile,
    nextTask,
    claim,
    download: files.download,
    store: files.store,
    choose: (...request) => unlessRefused(files.choose(...request)),
    startWorkerJob: (parcel) => startWorkerJob(program, parcel),
    link: (fragment) => `${location.origin}${location.pathname}#${fragment}`,
    locale: () => navigator.language,
    setTitle: (title) => (document.title = title),
    // Later, because a change of focus calls back into the program.
    setTyping: (isTyping) => queueMicrotask(() => keyboard.setTyping(isTyping)),
    setAsking: (isAsking) => keyboard.setAsking(isAsking),
    announce: (text) => (element("news").textContent = text),
    shown: () => (element("cover").hidden = !hasStopped),
    fail: (detail) => stop("failed", detail),
  };
  await lab.default({ module_or_path: program });
  const keyboard = joinKeyboard(canvas, element("egui_text_agent"));
  // A program at rest draws no frames, and so would not notice its new size.
  const wakeSoon = () => requestAnimationFrame(() => hasStopped || lab.wake());
  new ResizeObserver(wakeSoon).observe(canvas);
  addEventListener("resize", wakeSoon);
  addEventListener("drop", async (event) => lab.takeFiles(await unlessRefused(files.dropped(event.dataTransfer)), false));
  addEventListener("paste", async (event) => lab.takeFiles(await unlessRefused(files.dropped(event.clipboardData)), true));

  const query = new URLSearchParams(location.search);
  const scene = query.get("scene") ?? "";
  await lab.start(scene, pathOf(scene), location.hash.slice(1), query.get("ui") === "0", files.stored());
}

start().catch((error) => stop("unloaded", error));
