// Decides which keys are the lab's and which are the browser's. It also passes on text from input methods, such as
// Pinyin, which a canvas cannot receive: a hidden text field has the focus while the user types.

/** The lab's keys with which the browser would otherwise scroll, search or leave the page. */
const PLAIN_KEYS = new Set([
  ...[" ", "Backspace", "/", "'", "PageUp", "PageDown", "F10"],
  ...["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"],
]);
/** The lab's keys with Ctrl or Cmd: save, open, undo, redo and select all. */
const COMMAND_KEYS = new Set(["s", "o", "z", "y", "a"]);
const MODIFIER_KEYS = new Set(["Shift", "Control", "Alt", "Meta"]);
/** The key code of any key that an input method has taken. */
const INPUT_METHOD_KEY_CODE = 229;
const KEY_EVENTS = /** @type {const} */ (["keydown", "keyup"]);

/**
 * Whether the browser should leave this key to the lab.
 * @param {KeyboardEvent} event
 * @returns {boolean}
 */
function belongsToLab(event) {
  if (event.altKey) {
    return false;
  }
  if (!event.ctrlKey && !event.metaKey) {
    return PLAIN_KEYS.has(event.key);
  }
  const key = event.key.toLowerCase();
  // The only command with Shift is redo.
  return event.shiftKey ? key === "z" : COMMAND_KEYS.has(key);
}

/**
 * Sends what is typed in the hidden field on to the canvas.
 * @param {HTMLInputElement} field
 * @param {HTMLCanvasElement} canvas
 */
function forwardTyping(field, canvas) {
  /** @param {KeyboardEvent} event */
  const forwardKey = (event) => {
    if (event.isComposing || event.keyCode === INPUT_METHOD_KEY_CODE || event.key === "Dead") {
      return;
    }
    const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
    const isCharacter = [...event.key].length === 1;
    if (isCharacter && !isCommand) {
      // It will arrive as an `input` event, however it was typed.
      return;
    }
    // Ctrl+F is the browser's, except while the user types, when it finds in the text editor.
    if (belongsToLab(event) || event.key === "Tab" || (isCommand && event.key === "f")) {
      event.preventDefault();
    }
    canvas.dispatchEvent(new KeyboardEvent(event.type, event));
  };
  // Text is sent as key presses, so that it keeps its order among the other keys.
  const forwardText = () => {
    for (const key of field.value) {
      for (const type of KEY_EVENTS) {
        canvas.dispatchEvent(new KeyboardEvent(type, { key }));
      }
    }
    field.value = "";
  };

  for (const type of KEY_EVENTS) {
    field.addEventListener(type, forwardKey);
  }
  field.addEventListener("input", (event) => {
    if (!(/** @type {InputEvent} */ (event).isComposing)) {
      forwardText();
    }
  });
  field.addEventListener("compositionend", forwardText);
  // The program reads the clipboard itself.
  field.addEventListener("paste", (event) => event.preventDefault());
}

/**
 * On macOS, a key that is let go while Cmd is down sends no `keyup`. The program would take it to be still down, and its
 * next press to be a repeat. This sends the missing events.
 * @param {HTMLCanvasElement} canvas
 */
function releaseKeysUnderCommand(canvas) {
  /** @type {Map<string, KeyboardEvent>} The press of each key that seems to be down, by the key's place. */
  const pressed = new Map();
  /** @param {KeyboardEvent} press */
  const release = ({ key, code }) => canvas.dispatchEvent(new KeyboardEvent("keyup", { key, code }));

  /** @param {KeyboardEvent} event */
  const notePress = (event) => {
    const earlierPress = pressed.get(event.code);
    if (earlierPress && !event.repeat) {
      release(earlierPress);
    }
    if (!MODIFIER_KEYS.has(event.key)) {
      pressed.set(event.code, event);
    }
  };
  /** @param {KeyboardEvent} event */
  const noteRelease = (event) => {
    pressed.delete(event.code);
    if (event.key === "Meta") {
      pressed.forEach(release);
    }
  };
  // These run before the program's own listeners, so a release comes before the press that shows the need for it.
  canvas.addEventListener("keydown", notePress, { capture: true });
  canvas.addEventListener("keyup", noteRelease, { capture: true });
}

/**
 * Keeps the browser from acting on the mouse over the canvas. Ctrl with the wheel still zooms the page.
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLInputElement} field
 */
function captureMouse(canvas, field) {
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  /** @param {WheelEvent} event */
  const preventScrolling = (event) => {
    if (!event.ctrlKey) {
      event.preventDefault();
    }
  };
  canvas.addEventListener("wheel", preventScrolling, { passive: false });
  canvas.addEventListener("mousedown", (event) => {
    event.preventDefault();
    (field.hidden ? canvas : field).focus();
  });
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLInputElement} field The hidden field, which has the focus while text is typed.
 * @returns {{setTyping: (isTyping: boolean) => void, setHasDialog: (hasDialog: boolean) => void}}
 */
export function connectKeyboard(canvas, field) {
  let hasDialog = false;
  canvas.addEventListener("keydown", (event) => {
    // Tab leaves the canvas, except in a dialog, where it moves between the buttons.
    if (belongsToLab(event) || (hasDialog && event.key === "Tab")) {
      event.preventDefault();
    }
  });
  captureMouse(canvas, field);
  forwardTyping(field, canvas);
  releaseKeysUnderCommand(canvas);
  // On a phone, bevy_egui listens on the document, and would send each Backspace again.
  for (const type of KEY_EVENTS) {
    document.body.addEventListener(type, (event) => event.stopPropagation());
  }

  // To the program, the canvas and the field are one window, which must not seem to lose the focus.
  /** @param {FocusEvent} event */
  const hideMoveToField = (event) => {
    if (event.relatedTarget === field) {
      event.stopImmediatePropagation();
    }
  };
  addEventListener("blur", hideMoveToField, { capture: true });

  return {
    setTyping(isTyping) {
      const hadFocus = document.activeElement === field || document.activeElement === canvas;
      field.hidden = !isTyping;
      if (hadFocus) {
        (isTyping ? field : canvas).focus({ preventScroll: true });
      }
    },
    setHasDialog(isShown) {
      hasDialog = isShown;
    },
  };
}
