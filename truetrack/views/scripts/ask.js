// What the Ask tab does in the browser alone.

// Copy a credit line. It is selected too, for where the browser keeps the clipboard from a page.
root.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const line = button.previousElementSibling;
  getSelection().selectAllChildren(line);
  const copied = await navigator.clipboard?.writeText(line.textContent).then(() => true, () => false);
  button.toggleAttribute("data-copied", copied || document.execCommand("copy"));
});

// A row that opens at the foot of a list that scrolls is brought into view.
root.addEventListener("toggle", ({ target }) => {
  if (target.matches(".tracks [open]")) target.scrollIntoView({ block: "nearest" });
}, { capture: true });

// A chip's editor closes once it is sent. On a phone, the list is a screen away from the form.
root.addEventListener("submit", ({ target, submitter }) => {
  target.closest("[popover]")?.hidePopover();
  if (submitter && target.id === "refine") root.querySelector("#sealed").scrollIntoView({ block: "nearest" });
});

// Python asks for a card to be brought into view by giving it a new `data-reveal`.
let revealed;
root.addEventListener("drawn", () => {
  const card = root.querySelector("[data-reveal]");
  if (!card || card.dataset.reveal === revealed) return;
  revealed = card.dataset.reveal;
  card.scrollIntoView({ block: "nearest" });
});

// When a pressed button goes, the keyboard's place passes to its nearest neighbour.
let trail = [];
root.addEventListener("focusin", (event) => (trail = event.target.closest("#answers") ? event.composedPath() : []));
root.addEventListener("drawn", () => {
  if (trail[0]?.isConnected !== false || document.activeElement !== document.body) return;
  trail.find((node) => node.isConnected).querySelector("button")?.focus({ preventScroll: true });
});
