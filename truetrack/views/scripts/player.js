// One player for the page. Nothing is fetched until a play button is pressed.
// Python knows nothing of it, so its marks are painted again after every drawing.
const audio = new Audio();
let track = null; // Its address, its title, and the id of the list that it was played from.
let state = "paused";

const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

function play(button) {
  track = { url: button.dataset.audio, title: button.dataset.title, list: button.closest(".body").id };
  audio.src = track.url;
  resume();
}

function resume() {
  state = "loading";
  if (audio.error) audio.load();
  audio.play().catch(() => {}); // A failure also arrives as the "error" event.
}

function toggle() {
  if (["loading", "playing"].includes(state)) audio.pause();
  else resume();
}

// The row after the one that is playing, or the first if the list has changed since.
function following() {
  const buttons = [...root.querySelectorAll(`#${track.list} [data-audio]`)];
  return buttons[buttons.findIndex(({ dataset }) => dataset.audio === track.url) + 1];
}

function next() {
  if (following()) play(following());
}

function close() {
  audio.pause();
  track = null;
}

function paint() {
  const bar = root.querySelector("#player");
  if (!bar) close(); // On another tab nothing could stop it.
  root.dataset.player = track ? state : "";
  for (const { dataset } of root.querySelectorAll("[data-audio]")) {
    dataset.state = dataset.audio === track?.url ? state : "";
  }
  if (!track) return;
  const length = Number.isFinite(audio.duration) ? audio.duration : 0;
  bar.querySelector(".play").dataset.state = state;
  bar.querySelector("b").textContent = track.title;
  bar.querySelector("time").textContent = `${clock(audio.currentTime)} / ${clock(length)}`;
  bar.querySelector("[data-control=next]").disabled = !following();
  const position = { max: Math.ceil(length), value: audio.currentTime, ariaValueText: clock(audio.currentTime) };
  Object.assign(bar.querySelector("input"), position);
}

root.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-audio], [data-control]");
  if (!button) return;
  if (button.dataset.control) ({ toggle, next, close })[button.dataset.control]();
  else if (button.dataset.audio === track?.url) toggle();
  else play(button);
  paint();
});

root.addEventListener("input", ({ target }) => {
  if (target.matches("#player input")) audio.currentTime = target.valueAsNumber;
});

for (const [type, reached] of [["playing", "playing"], ["pause", "paused"], ["error", "failed"]]) {
  audio.addEventListener(type, () => {
    state = audio.error ? "failed" : reached;
    paint();
  });
}
audio.addEventListener("ended", () => track && next());
for (const type of ["timeupdate", "durationchange"]) audio.addEventListener(type, paint);
root.addEventListener("drawn", paint);
