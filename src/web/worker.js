// Makes one diagnosis, review or check of a folder with its own copy of the program, so that the page stays responsive.

// @ts-expect-error: `scripts/bindgen` writes this script, so it is there only in the built site.
import * as lab from "./lab.js";
import { fetchFile } from "./site.js";

/** @param {unknown} error */
function fail(error) {
  postMessage({ error: String(error) });
}

/** @param {Uint8Array} answer */
function answerEarly(answer) {
  postMessage({ answer });
}

// These are the only services of the page that a worker uses.
Object.assign(globalThis, { page: { fetchFile, fail, answerEarly } });

onmessage = async ({ data: { program, request } }) => {
  try {
    await lab.default({ module_or_path: program });
    postMessage({ answer: await lab.work(request) });
  } catch (error) {
    fail(error);
  }
};
