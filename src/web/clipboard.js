// Copies the program's texts to the clipboard, and remembers whether that has worked.

import { askForClick, withGesture } from "./gesture.js";

/** The last text that has really reached the clipboard. */
let copiedText = "";

/**
 * @param {string} text
 * @returns {boolean}
 */
export function hasCopied(text) {
  return text === copiedText;
}

/**
 * Replaces the browser's function for copying, which bevy_egui calls, with one that copes with a refusal.
 * @param {() => void} onCopied
 */
export function connectClipboard(onCopied) {
  const clipboard = navigator.clipboard;
  if (!clipboard) {
    // Only secure pages have a clipboard. On others, the visitor copies the text by hand.
    const writeText = (/** @type {string} */ text) => askForClick(null, "copy", text);
    Object.defineProperty(navigator, "clipboard", { value: { writeText } });
    return;
  }
  const writeText = clipboard.writeText.bind(clipboard);
  clipboard.writeText = async (text) => {
    copiedText = "";
    if (await withGesture(() => writeText(text), "copy", text)) {
      copiedText = text;
      onCopied();
    }
  };
}
