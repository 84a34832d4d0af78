// Makes one diagnosis with its own copy of the program, so that the page stays free.

import { fetchFile } from "./site.js";

self.page = { fetchFile, fail: (detail) => postMessage({ error: detail }) };
onmessage = async ({ data: { program, parcel } }) => {
  try {
    const lab = await import(`./lab.js${location.search}`);
    await lab.default({ module_or_path: program });
    postMessage({ parcel: await lab.diagnose(parcel) });
  } catch (error) {
    postMessage({ error: String(error) });
  }
};
