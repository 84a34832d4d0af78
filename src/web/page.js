// Loads the program, and gives it the services that `base/platform/browser/page.rs` declares.

import { connectClipboard, hasCopied } from "./clipboard.js";
import * as cover from "./cover.js";
import * as files from "./files.js";
import { keepGestures } from "./gesture.js";
import { connectKeyboard } from "./keyboard.js";
import { fetchProgram } from "./program.js";
import { fetchFile } from "./site.js";

/**
 * What the Rust program exports.
 * @typedef {object} Lab
 * @property {(options: {module_or_path: WebAssembly.Module}) => Promise<unknown>} default
 * @property {(scene: string, path: string, fragment: string, practice: string | undefined,
 *   isEmbedded: boolean, stored: files.NamedFiles) => Promise<void>} start
 * @property {(given: files.NamedFiles, werePasted: boolean) => void} takeFiles
 * @property {() => void} wake
 */

/** `scripts/bindgen` writes this script. */
const LAB_SCRIPT = "./lab.js";

const parameters = new URLSearchParams(location.search);
const isEmbedded = parameters.get("ui") === "0";
const canvas = /** @type {HTMLCanvasElement} */ (cover.element("lab"));

/**
 * Starts a worker that runs a second copy of the program on one request. It may answer several times. The answer is
 * `undefined` if the worker's scripts could not be fetched.
 * @param {WebAssembly.Module} program
 * @param {Uint8Array} request
 * @returns {{answer: () => Promise<Uint8Array | undefined>, stop: () => void}}
 */
function startWorkerJob(program, request) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  const answers = new ReadableStream({
    start(queue) {
      worker.onmessage = ({ data }) => (data.answer ? queue.enqueue(data.answer) : queue.error(data.error));
      // Only an error in a script that is running has a message.
      worker.onerror = (event) => (event.message ? queue.error(event.message) : queue.close());
    },
  }).getReader();
  worker.postMessage({ program, request });
  return { answer: async () => (await answers.read()).value, stop: () => worker.terminate() };
}

/**
 * Lets the browser draw and handle input. A timer would do that too, but browsers delay timers by milliseconds.
 * @returns {Promise<void>}
 */
function nextTask() {
  const { port1: receiver, port2: sender } = new MessageChannel();
  sender.postMessage(null);
  return new Promise((resolve) => {
    receiver.onmessage = () => {
      receiver.close();
      resolve();
    };
  });
}

/**
 * The files that are being read. If they cannot be read, it says why, and gives none.
 * @param {Promise<files.NamedFiles>} reading
 * @returns {Promise<files.NamedFiles>}
 */
async function filesOrAlert(reading) {
  try {
    return await reading;
  } catch (error) {
    alert(error instanceof files.TooMuch ? cover.translate("tooMuch") : String(error));
    return [];
  }
}

/**
 * The path on this site that `?scene=` leads to. It is empty if the address is invalid, or on another site.
 * @param {string} written
 * @returns {string}
 */
function pathOnSite(written) {
  try {
    const address = new URL(written, location.href);
    return address.origin === location.origin ? decodeURIComponent(address.pathname) : "";
  } catch {
    return "";
  }
}

/** Uncovers the picture. The network is then free, so the service worker can start to keep the site. */
function showPicture() {
  cover.hide();
  // Only secure pages have service workers, and a private window may refuse one. The page works without it.
  navigator.serviceWorker?.register("offline.js").catch(() => {});
}

/**
 * The object that the Rust program calls as `page`.
 * @param {WebAssembly.Module} program
 * @param {(name: string) => boolean} takeLock
 * @param {ReturnType<typeof connectKeyboard>} keyboard
 */
function pageServices(program, takeLock, keyboard) {
  return {
    fetchFile,
    nextTask,
    hasCopied,
    claim: takeLock,
    download: files.download,
    store: files.store,
    /** @type {typeof files.choose} */
    choose: (...request) => filesOrAlert(files.choose(...request)),
    /** @param {Uint8Array} request */
    startWorkerJob: (request) => startWorkerJob(program, request),
    /** @param {string} ending */
    link: (ending) => `${location.origin}${location.pathname}${ending}`,
    /** @param {string} query */
    setQuery(query) {
      if (!isEmbedded) {
        history.replaceState(null, "", `${location.pathname}${query}`);
      }
    },
    locale: () => navigator.language,
    /** @param {string} title */
    setTitle(title) {
      document.title = title;
    },
    /** @param {boolean} isTyping */
    setTyping(isTyping) {
      // This must wait, because a change of focus calls back into the program, which is still running.
      queueMicrotask(() => keyboard.setTyping(isTyping));
    },
    setAsking: keyboard.setHasDialog,
    /** @param {string} text */
    announce(text) {
      cover.element("news").textContent = text;
    },
    shown: showPicture,
    /** @param {string} detail */
    fail: (detail) => cover.showStopped("failed", detail),
  };
}

/**
 * Tells the program when the page is resized, when a text has been copied, and when files are dropped or pasted.
 * @param {Lab} lab
 */
function forwardEvents(lab) {
  // A program at rest draws no frames, and so would not notice its new size.
  const wake = () => {
    if (!cover.hasStopped()) {
      lab.wake();
    }
  };
  const wakeSoon = () => requestAnimationFrame(wake);
  new ResizeObserver(wakeSoon).observe(canvas);
  addEventListener("resize", wakeSoon);
  connectClipboard(wakeSoon);

  addEventListener("drop", async (event) => {
    lab.takeFiles(await filesOrAlert(files.dropped(event.dataTransfer)), false);
  });
  addEventListener("paste", async (event) => {
    lab.takeFiles(await filesOrAlert(files.dropped(event.clipboardData)), true);
  });
}

async function start() {
  cover.showLoading(isEmbedded);
  canvas.addEventListener("webglcontextlost", () => cover.showStopped("lost"));
  addEventListener("hashchange", () => location.reload());
  // Otherwise the browser would leave the page to show a dropped file.
  for (const type of ["dragover", "drop"]) {
    addEventListener(type, (event) => event.preventDefault());
  }
  // The window asks for its canvas to fill the screen. The whole page must do that, or the hidden field could not take
  // the keyboard. The window then never finds itself full, and so it asks in the same way to leave. An iPhone cannot
  // do either.
  canvas.requestFullscreen = async () => {
    if (document.fullscreenElement) {
      await document.exitFullscreen();
    } else if (document.fullscreenEnabled) {
      await document.documentElement.requestFullscreen();
    }
  };
  keepGestures();

  /** @type {Promise<[WebAssembly.Module, Lab, (name: string) => boolean]>} */
  const loading = Promise.all([fetchProgram(), import(LAB_SCRIPT), files.lockTaker()]);
  // The first WebGL context blocks the page for a moment, so the cover's picture goes first. A hidden tab paints nothing.
  await Promise.race([cover.picturePainted(), loading]);
  if (!document.createElement("canvas").getContext("webgl2")) {
    cover.showStopped("noWebGl");
    return;
  }

  const [program, lab, takeLock] = await loading;
  const keyboard = connectKeyboard(canvas, /** @type {HTMLInputElement} */ (cover.element("egui_text_agent")));
  Object.assign(globalThis, { page: pageServices(program, takeLock, keyboard) });
  await lab.default({ module_or_path: program });
  forwardEvents(lab);

  const scene = parameters.get("scene") ?? "";
  const practice = parameters.get("practice") ?? undefined;
  await lab.start(scene, pathOnSite(scene), location.hash.slice(1), practice, isEmbedded, files.stored());
}

start().catch((error) => cover.showStopped("unloaded", error));
