// Does what a browser allows only in answer to a click or a key: opening a file dialog, and writing to the clipboard.
//
// Such a click or key is called a *user gesture*, or user activation.
//
// The program acts a frame or two after the click. Chromium and Firefox still allow it then, but WebKit allows it only
// in the click's own handler, or in a timer that this handler has started.

import { element, translate } from "./cover.js";

/** The delays of those timers, in milliseconds. WebKit passes a gesture on for at most one second. */
const RETRY_DELAYS = [30, 80, 150, 300, 500, 900];

let runningTimers = 0;
/** @type {(() => void)[]} */
const waitingRetries = [];

/** Keeps each of the visitor's gestures usable for as long as WebKit allows. */
export function keepGestures() {
  const retryWaiting = () => {
    runningTimers -= 1;
    for (const retry of waitingRetries.splice(0)) {
      retry();
    }
  };
  const startTimers = () => {
    for (const delay of RETRY_DELAYS) {
      runningTimers += 1;
      setTimeout(retryWaiting, delay);
    }
  };
  for (const type of ["mouseup", "touchend", "keydown"]) {
    addEventListener(type, startTimers, { capture: true });
  }
}

/**
 * Tries an action now, and then in each timer that still has a gesture.
 * @param {() => unknown} action It throws if the browser refuses it.
 * @returns {Promise<boolean>} Whether the browser has allowed it.
 */
async function tryWithGesture(action) {
  try {
    await action();
    return true;
  } catch {
    if (runningTimers === 0) {
      return false;
    }
    // The next try must be made in the timer itself. After an `await`, the gesture would be lost.
    return new Promise((resolve) => waitingRetries.push(() => resolve(tryWithGesture(action))));
  }
}

/**
 * Shows a dialog with a button, whose click is a fresh gesture for the action.
 * @param {(() => unknown) | null} action It is null if the browser cannot do it at all.
 * @param {"copy" | "choose"} verb
 * @param {string} text A text that the visitor can copy by hand. It is hidden if it is empty.
 * @returns {Promise<boolean>} Whether the action was done.
 */
export function askForClick(action, verb, text) {
  const dialog = /** @type {HTMLDialogElement} */ (element("ask"));
  const field = /** @type {HTMLTextAreaElement} */ (element("ask-text"));
  const adviseDoingItByHand = () => {
    element("ask-reason").textContent = translate(verb === "copy" ? "copyByHand" : "dropInstead");
    field.select();
  };
  element("ask-reason").textContent = translate("needsClick");
  element("ask-cancel").textContent = translate("cancel");
  element("ask-go").textContent = translate(verb);
  element("ask-go").hidden = action === null;
  field.value = text;
  field.hidden = text === "";

  return new Promise((resolve) => {
    dialog.onclose = () => resolve(false);
    element("ask-cancel").onclick = () => dialog.close();
    element("ask-go").onclick = async () => {
      try {
        await action?.();
        resolve(true);
        dialog.close();
      } catch {
        adviseDoingItByHand();
      }
    };
    dialog.showModal();
    if (action === null) {
      adviseDoingItByHand();
    }
  });
}

/**
 * Does an action that needs a gesture. If the last gesture is too old, it asks the visitor for another.
 * @param {() => unknown} action It throws if the browser refuses it.
 * @param {"copy" | "choose"} verb What the button for it says.
 * @param {string} text The text that is being copied, if any.
 * @returns {Promise<boolean>} Whether the action was done.
 */
export async function withGesture(action, verb, text = "") {
  return (await tryWithGesture(action)) || askForClick(action, verb, text);
}
