// Which keys are the lab's and which the browser's, and text from input methods, which a canvas cannot receive.

/** Those with which the browser would scroll, search or leave the canvas. */
const PLAIN = new Set([" ", "Backspace", "/", "'", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"]);
/** With Ctrl or Cmd: save, open, undo, redo and select all. */
const COMMANDS = new Set(["s", "o", "z", "y", "a"]);

/**
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLInputElement} field Has the focus while text is typed.
 * @returns {{setTyping: (isTyping: boolean) => void, setAsking: (isAsking: boolean) => void}}
 */
export function joinKeyboard(canvas, field) {
  // Tab leaves the canvas, except in a dialog, where it moves between the buttons.
  let hasDialog = false;
  /** @param {KeyboardEvent} event */
  const isOurs = ({ key, ctrlKey, metaKey, altKey, shiftKey }) =>
    !altKey && (ctrlKey || metaKey ? COMMANDS.has(key.toLowerCase()) && (!shiftKey || key.toLowerCase() === "z") : PLAIN.has(key));
  canvas.addEventListener("keydown", (event) => isOurs(event) && event.preventDefault());
  canvas.addEventListener("keydown", (event) => hasDialog && event.key === "Tab" && event.preventDefault());
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("wheel", (event) => event.ctrlKey || event.preventDefault(), { passive: false });
  canvas.addEventListener("mousedown", (event) => {
    event.preventDefault();
    (field.hidden ? canvas : field).focus();
  });

  for (const type of ["keydown", "keyup"]) {
    field.addEventListener(type, (event) => {
      if (event.isComposing || event.keyCode === 229 || event.key === "Dead") return;
      const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
      // Letters come as input, however they were typed.
      if ([...event.key].length === 1 && !isCommand) return;
      if (isOurs(event) || event.key === "Tab") event.preventDefault();
      canvas.dispatchEvent(new KeyboardEvent(type, event));
    });
  }
  // As keys, so that they keep their order among the others.
  const flush = () => {
    for (const key of field.value) for (const type of ["keydown", "keyup"]) canvas.dispatchEvent(new KeyboardEvent(type, { key }));
    field.value = "";
  };
  field.addEventListener("input", (event) => event.isComposing || flush());
  field.addEventListener("compositionend", flush);
  field.addEventListener("paste", (event) => event.preventDefault());
  // To the program the two are one window, which must not seem to lose the focus.
  addEventListener("blur", (event) => event.relatedTarget === field && event.stopImmediatePropagation(), true);

  /** @param {boolean} isTyping */
  const setTyping = (isTyping) => {
    const hadFocus = document.activeElement === field || document.activeElement === canvas;
    field.hidden = !isTyping;
    if (hadFocus) (isTyping ? field : canvas).focus({ preventScroll: true });
  };
  return { setTyping, setAsking: (isAsking) => (hasDialog = isAsking) };
}
