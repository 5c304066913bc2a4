// A box on a slide takes the largest type that fits it; failing that, the next form in `data-fit`.
const SCALES = [1.7, 1.5, 1.35, 1.2, 1.1, 1, 0.9, 0.82]; // The last is 18 px at 1280x720.

function fits(box, form, scale) {
  box.dataset.form = form;
  box.style.setProperty("--scale", scale);
  return box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth;
}

function fit() {
  for (const box of root.querySelectorAll("[data-fit]")) {
    box.dataset.fit.split(" ").some((form) => SCALES.some((scale) => fits(box, form, scale)));
  }
}

root.addEventListener("drawn", fit);
window.addEventListener("resize", fit);
document.fonts.addEventListener("loadingdone", fit);

// A button that was clicked would keep the focus, and Space would press it again and not go on.
root.addEventListener("click", ({ target, detail }) => detail && target.closest(".story button")?.blur());
