// Reads files from the page's own site. The page and its workers both use it.

const BYTES_PER_MEGABYTE = 2 ** 20;

/**
 * @param {string} path
 * @param {boolean} isAsset Whether the path starts at the built-in assets, and not at the site's root.
 * @param {number} limit In bytes.
 * @returns {Promise<Uint8Array | null>} Null where there is no such file.
 */
export async function fetchFile(path, isAsset, limit) {
  const parts = path.split("/").filter(Boolean).map(encodeURIComponent).join("/");
  const address = new URL(isAsset ? `assets/${parts}` : `/${parts}`, import.meta.url);
  // An asset never changes, since its folder is named after the version. A course's files may.
  const response = await fetch(address, { mode: "same-origin", cache: isAsset ? "default" : "no-cache" });
  // Some hosts answer for any missing file with their front page.
  const isPage = response.ok && response.headers.get("content-type")?.startsWith("text/html");
  if (response.status === 404 || isPage) {
    return null;
  }
  if (!response.ok) {
    throw new Error(`HTTP ${response.status}`);
  }
  if (Number(response.headers.get("content-length")) > limit) {
    throw new Error(`> ${limit / BYTES_PER_MEGABYTE} MB`);
  }
  return new Uint8Array(await response.arrayBuffer());
}
