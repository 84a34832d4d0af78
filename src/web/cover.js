// The cover that hides the canvas while the program loads, and again if the program stops.

/** Each message in English, and then in Chinese. */
const MESSAGES = {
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
  needsClick: ["This browser needs one more click.", "这个浏览器需要你再点一下。"],
  copy: ["Copy", "复制"],
  copyByHand: ["This browser does not let the page copy. Copy the selected text yourself.", "这个浏览器不允许页面复制。请自行复制选中的文字。"],
  choose: ["Choose…", "选择…"],
  dropInstead: ["This browser does not let the page open a file dialog. Drop the files on the page.", "这个浏览器不允许页面打开文件对话框。请把文件拖到页面上。"],
  cancel: ["Cancel", "取消"],
};

/** @typedef {keyof typeof MESSAGES} MessageKey */

let isStopped = false;

/**
 * A message in the browser's language.
 * @param {MessageKey} key
 * @returns {string}
 */
export function translate(key) {
  const [english, chinese] = MESSAGES[key];
  return navigator.language.startsWith("zh") ? chinese : english;
}

/**
 * An element of `index.html`.
 * @param {string} id
 * @returns {HTMLElement}
 */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @returns {boolean} */
export function hasStopped() {
  return isStopped;
}

/**
 * Shows the progress bar, over a picture of the room.
 * @param {boolean} isEmbedded In a course's own page the picture is left out. Readers would take it for the course's scene.
 */
export function showLoading(isEmbedded) {
  element("room").hidden = isEmbedded;
  element("message").textContent = translate("loading");
  element("detail").textContent = translate("private");
}

/** Waits until the picture of the room is on the screen, or has failed to load. */
export async function picturePainted() {
  const picture = /** @type {HTMLImageElement} */ (element("room"));
  await picture.decode().catch(() => {});
  // The first of these frames paints it.
  await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
}

/** Uncovers the canvas, unless the program has stopped. */
export function hide() {
  element("cover").hidden = !isStopped;
}

/**
 * Says why the program has stopped, and offers to reload. Only the first cause is shown, since the rest follow from it.
 * @param {MessageKey} key
 * @param {unknown} detail
 */
export function showStopped(key, detail = "") {
  if (isStopped) {
    return;
  }
  isStopped = true;
  element("message").textContent = translate(key);
  element("detail").textContent = String(detail);
  element("cover").hidden = false;
  element("progress").hidden = true;
  element("room").hidden = true;

  const reload = element("reload");
  reload.textContent = translate("reload");
  reload.hidden = false;
  reload.onclick = () => location.reload();
}
