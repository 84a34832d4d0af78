// Fetches the program, and unpacks it.

import { element } from "./cover.js";

/**
 * What `scripts/unpack` exports.
 * @typedef {object} Unpacker
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => void} resize_buffer
 * @property {() => number} buffer_start
 * @property {() => number} unpack_buffer
 */

/**
 * Fetches and compiles the program, and shows the progress. It is unpacked here, since a static host may not
 * compress it.
 * @returns {Promise<WebAssembly.Module>}
 */
export async function fetchProgram() {
  /** @param {string} name */
  const fetchBeside = (name) => fetch(new URL(name, import.meta.url));
  const [response, unpacker] = await Promise.all([fetchBeside("lab.wasm.bin"), fetchBeside("unpack.wasm")]);
  if (!response.ok || !unpacker.ok || !response.body) {
    throw new Error(`HTTP ${response.ok ? unpacker.status : response.status}`);
  }
  const progress = /** @type {HTMLProgressElement} */ (element("progress"));
  progress.max = Number(document.querySelector("[data-bytes]")?.getAttribute("data-bytes"));
  const counter = new TransformStream({
    transform(chunk, output) {
      progress.value += chunk.length;
      output.enqueue(chunk);
    },
  });
  const packed = await new Response(response.body.pipeThrough(counter)).arrayBuffer();
  return WebAssembly.compile(await unpack(new Uint8Array(packed), await unpacker.arrayBuffer()));
}

/**
 * Decodes LZMA, which is a third smaller than the gzip that a browser could decode by itself.
 * @param {Uint8Array} packed
 * @param {ArrayBuffer} unpacker The WebAssembly of `scripts/unpack`.
 * @returns {Promise<Uint8Array<ArrayBuffer>>}
 */
async function unpack(packed, unpacker) {
  const { instance } = await WebAssembly.instantiate(unpacker);
  const { memory, resize_buffer, buffer_start, unpack_buffer } = /** @type {Unpacker} */ (instance.exports);
  // The memory may grow in each call, which moves it, so it is looked up anew each time.
  /** @param {number} length */
  const buffer = (length) => new Uint8Array(memory.buffer, buffer_start(), length);
  resize_buffer(packed.length);
  buffer(packed.length).set(packed);
  const length = unpack_buffer();
  if (length === 0) {
    throw new Error("LZMA");
  }
  return buffer(length);
}
