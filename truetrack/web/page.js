// Turns what the visitor does into actions. Python owns all state and all HTML.
const LONGEST_FIELD = 50_000; // Over Python's limit for any field, and under the server's for a call.
const TYPING_MS = 150;
const DRAFTS = "truetrack-drafts";
let typing;

function run(source, values = {}, pressed = source) {
  const { do: name, keys, live, stamp, repeats, ...args } = source.dataset;
  const all = { ...args, ...values };
  const last = visit.outbox.at(-1);
  const isImpatience = last?.do === name && JSON.stringify(last.arguments) === JSON.stringify(all);
  for (const field of source.elements ?? [source]) unsent.delete(field);
  if (!isImpatience || mayRepeat(pressed)) act(name, all);
}

function mayRepeat(source) {
  return source.matches("[data-repeats], [data-keys]");
}

function fields(form) {
  const data = new FormData(form);
  const entry = (name) => (name.endsWith("[]") ? [name.slice(0, -2), data.getAll(name)] : [name, data.get(name).slice(0, LONGEST_FIELD)]);
  return Object.fromEntries([...data.keys()].map(entry));
}

function change(field) {
  if (field.dataset.do) run(field, { [field.name]: field.type === "checkbox" ? field.checked : field.value });
  else if (field.form?.matches("[data-live]")) field.form.requestSubmit();
}

function choose(input, file) {
  input.setCustomValidity(file.size > Number(input.dataset.limit) ? input.dataset.tooLarge : "");
  if (input.reportValidity()) act(input.dataset.do, { name: file.name }, file);
  input.value = "";
}

root.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  // The second click of a double click would land on whatever the first has put there.
  if (event.detail > 1 && !mayRepeat(button)) event.preventDefault();
  else if (button.dataset.do) run(button);
});

root.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target.dataset.do) run(event.target, fields(event.target), event.submitter ?? event.target);
});

root.addEventListener("change", ({ target }) => {
  if (target.type === "file") target.files.length && choose(target, target.files[0]);
  else if (!isLive(target)) change(target);
});

for (const type of ["input", "compositionend"]) {
  root.addEventListener(type, ({ target, isComposing }) => {
    unsent.add(target);
    if (!isLive(target)) return;
    clearTimeout(typing);
    if (!isComposing) typing = setTimeout(change, TYPING_MS, target);
  });
}

for (const type of ["dragover", "drop"]) {
  root.addEventListener(type, (event) => {
    const input = root.querySelector("input[type=file]");
    if (!input || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (type === "drop") choose(input, event.dataTransfer.files[0]);
  });
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (needsKey(event.target, event)) return;
  const key = event.code === "Space" ? "Space" : event.key;
  const buttons = (root.querySelector("dialog[open]") ?? root).querySelectorAll("[data-keys]");
  const button = [...buttons].find(({ dataset }) => dataset.keys.split(" ").includes(key));
  if (!button) return;
  event.preventDefault();
  button.click();
});

// A presenter's clicker sends page or arrow keys, which get through unless the field can use them.
function needsKey(element, { key, code, repeat }) {
  if (!element.matches("input, textarea, select")) return code === "Space" && element.matches("button, summary");
  if (element.type !== "text") return key !== "Escape";
  if (key === "ArrowRight") return repeat || element.selectionStart < element.value.length;
  return !["Escape", "PageUp", "PageDown", "ArrowUp", "ArrowDown"].includes(key);
}

// Half-typed text outlasts a reload, and a look at another tab.
const drafts = stored("sessionStorage", DRAFTS) ?? {};
const nameOf = (field) => `${field.closest("main").id} ${field.closest("[id]").id} ${field.name}`;
const textFields = () => [...root.querySelectorAll("form:not([popover]) :is(input, textarea)")].filter(isTypedIn);
let onScreen = [];

function noteDrafts() {
  for (const field of textFields()) drafts[nameOf(field)] = unsent.has(field) && field.value !== field.defaultValue ? field.value : undefined;
}

root.addEventListener("drawing", noteDrafts);
window.addEventListener("pagehide", () => {
  noteDrafts();
  store("sessionStorage", DRAFTS, drafts);
});

root.addEventListener("drawn", () => {
  for (const field of textFields()) {
    const draft = drafts[nameOf(field)];
    if (!draft || onScreen.includes(nameOf(field))) continue;
    field.value = draft;
    unsent.add(field);
  }
  onScreen = textFields().map(nameOf);
});

// A Space passes on the theme that its visitor chose there.
const theme = new URLSearchParams(location.search).get("__theme");
if (["light", "dark"].includes(theme)) document.documentElement.style.colorScheme = theme;

connect();
