// Shows Python's HTML by changing only what differs, which keeps focus, scrolling and open folds.
const root = document.querySelector("#truetrack");
const unsent = new WeakSet(); // Fields that were typed in since Python last heard from them.

function draw(html, { keepFields = false } = {}) {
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
  for (const dialog of root.querySelectorAll("dialog:not([open])")) dialog.showModal();
  root.dispatchEvent(new Event("drawn"));
}

function isTypedIn(element) {
  return element.matches("textarea, input:not([type=checkbox], [type=radio], [type=hidden])");
}

// A field takes Python's value when its `data-stamp` has changed, or that value has, unless the
// visitor has typed on in the meantime.
function isRestated(old, node) {
  const hasFocus = old === document.activeElement;
  if (hasFocus && unsent.has(old)) return false;
  if (old.dataset.stamp !== node.dataset.stamp) return true;
  return old.defaultValue !== node.defaultValue && !(hasFocus && "typing" in old.dataset);
}
