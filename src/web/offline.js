// The service worker, which keeps the site in the browser's cache, so that later visits need no network.
//
// Everything but the page is in a folder that is named after the version. Such a file never changes, so the cache can
// always answer for it. The page is asked of the network first, which is how a new version is found.

// `scripts/web` fills these two in.
const VERSION = "{version}";
const FILES = "{files}".split(" ");

/** The network has this many milliseconds to answer for the page, before the kept page is used. */
const NETWORK_PATIENCE = 3000;
const FIRST_SERVER_ERROR = 500;

const SITE = new URL("./", location.href).href;
/** One host may have several copies of the site, which share its caches. */
const CACHE_PREFIX = `phong-lab ${SITE} `;
const CACHE_NAME = CACHE_PREFIX + VERSION;

/**
 * The parts of a service worker that are used here. TypeScript's types for a page do not have them.
 * @typedef {object} WorkerEvent
 * @property {Request} request
 * @property {(work: Promise<unknown>) => void} waitUntil
 * @property {(response: Promise<Response>) => void} respondWith
 *
 * @typedef {object} WorkerScope
 * @property {(type: string, listener: (event: WorkerEvent) => void) => void} addEventListener
 * @property {() => Promise<void>} skipWaiting
 * @property {{claim: () => Promise<void>}} clients
 */
const scope = /** @type {WorkerScope} */ (/** @type {unknown} */ (self));

/** Keeps every file of this version. If one fails, the browser tries again at the next visit. */
async function keepFiles() {
  // Not every host answers for the folder's own address.
  const page = await (await fetch(`${SITE}index.html`, { cache: "no-cache" })).text();
  if (!page.includes(VERSION)) {
    throw new Error("The site has changed meanwhile.");
  }
  const cache = await caches.open(CACHE_NAME);
  try {
    // The page has just fetched the largest files, so they come from the browser's ordinary cache.
    await cache.addAll(FILES.map((file) => new Request(`${VERSION}/${file}`, { cache: "force-cache" })));
    await cache.put(SITE, new Response(page, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
  } catch (error) {
    // An empty cache would later be kept in place of the version that a tab is using.
    await caches.delete(CACHE_NAME);
    throw error;
  }
  await scope.skipWaiting();
}

/** Deletes the older versions, except for the last of them, which an open tab may still be using. */
async function replaceOldVersions() {
  // The names come in the order in which the caches were made.
  const others = (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE_NAME);
  const allButLast = others.slice(0, -1);
  await Promise.all(allButLast.map((name) => caches.delete(name)));
  await scope.clients.claim();
}

/**
 * The page from the network, or the kept one if the network fails or is slow.
 * @param {Request} request
 * @returns {Promise<Response>}
 */
async function answerForPage(request) {
  // The browser's ordinary cache could answer with an old page for minutes or days. This makes it ask the host.
  const fresh = fetch(request, { cache: "no-cache" });
  /** @type {Promise<null>} */
  const timeout = new Promise((resolve) => setTimeout(resolve, NETWORK_PATIENCE, null));
  const response = await Promise.race([fresh.catch(() => null), timeout]);
  if (response && response.status < FIRST_SERVER_ERROR) {
    return response;
  }
  return (await caches.match(SITE, { cacheName: CACHE_NAME, ignoreVary: true })) ?? fresh;
}

/**
 * @param {Request} request
 * @returns {Promise<Response>}
 */
async function answerForFile(request) {
  return (await caches.match(request.url, { ignoreVary: true })) ?? fetch(request);
}

scope.addEventListener("install", (event) => event.waitUntil(keepFiles()));
scope.addEventListener("activate", (event) => event.waitUntil(replaceOldVersions()));
scope.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const address = origin + pathname;
  if (address === SITE || address === `${SITE}index.html`) {
    event.respondWith(answerForPage(event.request));
  } else if (address.startsWith(`${SITE}version-`)) {
    event.respondWith(answerForFile(event.request));
  }
});
