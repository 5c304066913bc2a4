// Run by gr.HTML, which provides `element` and `server`. Python owns all state and all HTML;
// this sends it what the visitor does, shows what comes back, and plays audio.
const root = element.querySelector("#truetrack");
const STORE = "truetrack";
const RETRY_MS = 1500;
const LONGEST_FIELD = 50_000; // Over Python's limit for any field, and under the server's for a call.
let shown = { drawing: 0 };
let following = false;
let lastAction = Promise.resolve();

// Talking to Python

async function act(name, args = {}) {
  const language = navigator.language.startsWith("zh") ? "zh" : "en";
  show(await server.act({ do: name, arguments: args, language, memory: recall() }));
}

async function send(name, file) {
  root.toggleAttribute("data-uploading", true);
  const reply = await server.receive({ binary: true, data: { do: name, key: shown.key, file } });
  root.toggleAttribute("data-uploading", false);
  show(reply);
}

function show(reply) {
  root.toggleAttribute("data-offline", !reply);
  if (reply?.download) save(...reply.download);
  // Replies can overtake each other. The first of a session is new whatever came before.
  if (reply && (reply.drawing > shown.drawing || reply.drawing <= 1)) {
    const memory = JSON.stringify(reply.memory);
    if (shown.memory && memory !== JSON.stringify(shown.memory)) remember(memory);
    shown = reply;
    const fresh = document.createElement("template");
    fresh.innerHTML = reply.html;
    morph(root, fresh.content);
    markPlayer();
  }
  follow();
}

async function follow() {
  if (following) return;
  following = true;
  while (shown.busy || root.hasAttribute("data-offline")) {
    if (root.hasAttribute("data-offline")) await new Promise((go) => setTimeout(go, RETRY_MS));
    await act(shown.drawing ? "wait" : "open");
  }
  following = false;
}

// A browser may forbid storage, in a frame above all. The page then works without it.
function recall() {
  try { return JSON.parse(localStorage.getItem(STORE)) ?? {}; } catch { return {}; }
}

function remember(memory) {
  try { localStorage.setItem(STORE, memory); } catch {}
}

function save(name, base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Changing only what differs keeps focus, scrolling, open folds and half-typed text.

function morph(parent, fresh) {
  const ids = new Set([...fresh.children].map((child) => child.id));
  for (const child of [...parent.children]) if (child.id && !ids.has(child.id)) child.remove();
  let old = parent.firstChild;
  for (const node of [...fresh.childNodes]) {
    const twin = node.id ? [...parent.children].find((child) => child.id === node.id) : old;
    if (twin?.nodeName === node.nodeName && twin.id === node.id) {
      while (old && old !== twin && !old.id) old = discard(old);
      if (old !== twin) parent.insertBefore(twin, old);
      update(twin, node);
      old = twin.nextSibling;
    } else {
      parent.insertBefore(node, old);
      if (old && !old.id && !node.id) old = discard(old);
    }
  }
  while (old) old = discard(old);
}

function discard(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

function update(old, node) {
  if (old.isEqualNode(node)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.data = node.data);
  // A field takes Python's value when that value, or the field's `data-stamp`, has changed.
  const stated = (field) => `${field.defaultValue} ${field.defaultChecked} ${field.dataset.stamp}`;
  const restate = old.matches("select") || (old.matches("input, textarea") && stated(old) !== stated(node));
  const { value, checked } = node;
  for (const name of new Set([...old.getAttributeNames(), ...node.getAttributeNames()])) {
    if (name === "open") continue;
    if (!node.hasAttribute(name)) old.removeAttribute(name);
    else if (old.getAttribute(name) !== node.getAttribute(name)) old.setAttribute(name, node.getAttribute(name));
  }
  morph(old, node);
  if (restate) Object.assign(old, { value, checked });
}

// What the visitor does

function run(source, values = {}) {
  const { do: name, keys, live, stamp, ...args } = source.dataset;
  // One after another, or "start over" could overtake the request that followed it.
  lastAction = lastAction.finally(() => act(name, { ...args, ...values }));
}

function fields(form) {
  const data = new FormData(form);
  const entry = (name) => (name.endsWith("[]") ? [name.slice(0, -2), data.getAll(name)] : [name, data.get(name).slice(0, LONGEST_FIELD)]);
  return Object.fromEntries([...data.keys()].map(entry));
}

function choose(input, file) {
  input.setCustomValidity(file.size > Number(input.dataset.limit) ? input.dataset.tooLarge : "");
  if (input.reportValidity()) send(input.dataset.do, file);
  input.value = "";
}

root.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.audio) toggleAudio(button.dataset.audio);
  else if (button?.dataset.do) run(button);
});

root.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target.dataset.do) run(event.target, fields(event.target));
});

root.addEventListener("change", ({ target }) => {
  if (target.type === "file") choose(target, target.files[0]);
  else if (target.dataset.do) run(target, { [target.name]: target.type === "checkbox" ? target.checked : target.value });
  else if (target.form?.matches("[data-live]")) target.form.requestSubmit();
});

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
  if (event.key !== "Escape" && event.target.matches("input, textarea, select")) return;
  if (event.code === "Space" && event.target.matches("button, summary")) return;
  const key = event.code === "Space" ? "Space" : event.key;
  const button = [...root.querySelectorAll("[data-keys]")].find(({ dataset }) => dataset.keys.split(" ").includes(key));
  if (!button) return;
  event.preventDefault();
  button.click();
});

window.addEventListener("storage", ({ key }) => key === STORE && act("open"));

// One player for the page. Nothing is fetched until a play button is pressed.

const audio = new Audio();
let player = {};

function toggleAudio(url) {
  if (player.url === url && ["loading", "playing"].includes(player.state)) return audio.pause();
  if (player.url !== url || player.state === "failed") audio.src = url;
  player = { url, state: "loading" };
  markPlayer();
  audio.play().catch(() => {}); // A failure also arrives as the "error" event.
}

function markPlayer() {
  for (const { dataset } of root.querySelectorAll("[data-audio]")) {
    if (dataset.audio === player.url) dataset.state = player.state;
    else delete dataset.state;
  }
}

for (const [type, state] of [["playing", "playing"], ["pause", "paused"], ["error", "failed"]]) {
  audio.addEventListener(type, () => {
    player.state = audio.error ? "failed" : state;
    markPlayer();
  });
}

act("open");
