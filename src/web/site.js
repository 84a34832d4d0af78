// What the page and its workers share: reading files from the page's own site.

/**
 * @param {string} path From the site's root, or from the built-in assets.
 * @param {boolean} isAsset
 * @param {number} limit In bytes.
 * @returns {Promise<Uint8Array | null>} Null where there is no such file.
 */
export async function fetchFile(path, isAsset, limit) {
  const parts = path.split("/").filter(Boolean).map(encodeURIComponent).join("/");
  const address = new URL(isAsset ? `assets/${parts}` : `/${parts}`, import.meta.url);
  const response = await fetch(address, { mode: "same-origin", cache: "no-cache" });
  // Some hosts answer for any missing file with their front page.
  const isPage = response.ok && response.headers.get("content-type")?.startsWith("text/html");
  if (response.status === 404 || isPage) return null;
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  if (Number(response.headers.get("content-length")) > limit) throw new Error(`> ${limit / 2 ** 20} MB`);
  return new Uint8Array(await response.arrayBuffer());
}
