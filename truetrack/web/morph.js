// Shows Python's HTML by changing only what differs, which keeps focus, scrolling and open folds.
const root = document.querySelector("#truetrack");
const unsent = new WeakSet(); // Fields that were typed in since Python last heard from them.
let beforeDialog;

function draw(html, { keepFields = false } = {}) {
  root.dispatchEvent(new Event("drawing"));
  const values = new Map();
  const fresh = Object.assign(document.createElement("template"), { innerHTML: html });
  Idiomorph.morph(root, [...fresh.content.childNodes], {
    morphStyle: "innerHTML",
    callbacks: {
      beforeNodeMorphed(old, node) {
        if (old.isEqualNode(node)) return false;
        if (!old.matches?.("input, textarea, select")) return true;
        const same = old.name === node.name && old.type === node.type;
        const stays = same && !old.matches("select") && (keepFields || !isRestated(old, node));
        const { value, checked } = stays && !old.matches("[type=checkbox], [type=radio], [type=hidden]") ? old : node;
        values.set(old, { value, checked });
      },
      // Idiomorph would empty a field that is being typed in, so `values` is applied below.
      beforeAttributeUpdated: (name, old) => name !== "open" && !(name === "value" && isTypedIn(old)),
      afterNodeMorphed(old, node) {
        if (!values.has(old) || old.type === "file") return;
        const { value, checked } = values.get(old);
        if (isTypedIn(old)) old.defaultValue = node.defaultValue;
        if (old.value !== value) old.value = value;
        old.checked = checked;
      },
    },
  });
  showDialog();
  root.dispatchEvent(new Event("drawn"));
}

// A <dialog> has the focus for as long as Python draws it, and then gives it back.
function showDialog() {
  const dialog = root.querySelector("dialog");
  if (dialog && !dialog.open) {
    beforeDialog ??= document.activeElement;
    dialog.showModal();
  } else if (!dialog) {
    beforeDialog?.focus();
    beforeDialog = null;
  }
}

function isTypedIn(element) {
  return element.matches("textarea, input:not([type=checkbox], [type=radio], [type=hidden])");
}

// Whether Python hears from a field while it is being typed in.
function isLive(field) {
  return field.matches("input[data-live], [data-live] [type=search]");
}

// A field takes Python's value when its `data-stamp` has changed, or that value has, unless the
// visitor has typed on in the meantime.
function isRestated(old, node) {
  const hasFocus = old === document.activeElement;
  if (hasFocus && unsent.has(old)) return false;
  if (old.dataset.stamp !== node.dataset.stamp) return true;
  return old.defaultValue !== node.defaultValue && !(hasFocus && isLive(old));
}
