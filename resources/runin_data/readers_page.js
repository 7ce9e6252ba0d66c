"use strict";
// Every figure was worked out when the page was written. This only chooses which ones to show.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const { taps, figures } = JSON.parse(document.getElementById("effects").textContent);
const picker = document.getElementById("team");
const [status, undo] = document.getElementById("effect").children;
const slots = all("[data-f]");
const usual = new Map(
  slots.map((slot) => [slot.dataset.f, [slot.textContent, +slot.style.getPropertyValue("--size")]]),
);
const lists = all("[data-sorted]").map((list) => [list, [...list.children]]);
const effects = new Map();
let pressed = null;

function figure(key, button = pressed) {
  return figures[effects.get(button)?.[key]] ?? usual.get(key);
}

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function showFigures() {
  for (const slot of slots) {
    const [text, size, move = "", tone = ""] = figure(slot.dataset.f);
    if (slot.textContent !== text) slot.textContent = text;
    slot.style.setProperty("--size", size);
    slot.classList.toggle("changed", text !== usual.get(slot.dataset.f)[0]);
    Object.assign(slot.dataset, { move, tone });
  }
  for (const [list, rows] of lists) {
    const size = (row) => figure(row.dataset.order)[1];
    list.append(...[...rows].sort((one, other) => size(other) - size(one)));
  }
  for (const button of effects.keys()) button.setAttribute("aria-pressed", button === pressed);
  const lines = pressed ? [element("b", pressed.dataset.if), element("p", pressed.dataset.then)] : [];
  const story = pressed && usual.has(`${picker.value}.story`) && figure(`${picker.value}.story`)[0];
  const isNews = story && ![pressed.dataset.then, usual.get(`${picker.value}.story`)[0]].includes(story);
  if (isNews) lines.push(element("p", story));
  status.replaceChildren(...lines);
  undo.hidden = !pressed;
  document.body.classList.toggle("supposing", Boolean(pressed));
}

function showTeam() {
  const panel = document.getElementById(`panel${picker.value}`);
  for (const each of all(".panel")) each.hidden = each !== panel;
  for (const row of all("[data-team]")) row.classList.toggle("mine", row.dataset.team === picker.value);
  for (const old of all(".after")) old.remove();
  for (const match of panel?.dataset.aim ? all("[data-match]") : []) {
    const after = all("button", match).map((button) => figure(panel.dataset.aim, button)[0]);
    if (new Set(after).size === 1) continue;
    const title = element("span", `${picker.selectedOptions[0].text}: ${panel.dataset.race}`);
    const line = Object.assign(element("p", ""), { className: "after" });
    line.append(title, ...after.map((text) => element("b", text)));
    match.querySelector(".results").after(line);
  }
  showFigures();
}

function press(button) {
  const anchor = button ?? pressed;
  const { top } = anchor.getBoundingClientRect();
  pressed = button === pressed ? null : button;
  showFigures();
  scrollBy(0, anchor.getBoundingClientRect().top - top); // Text above it may have grown.
  anchor.focus({ preventScroll: true });
}

function followLink() {
  const wanted = new URLSearchParams(location.hash.slice(1)).get("team");
  const option = [...picker.options].find((each) => each.text === wanted);
  if (option) picker.value = option.value;
  showTeam();
}

for (const match of all("[data-match]")) {
  all("button", match).forEach((button, result) => {
    effects.set(button, taps[match.dataset.match][result]);
    button.disabled = false;
    button.addEventListener("click", () => press(button));
  });
}
undo.addEventListener("click", () => press(null));
addEventListener("keydown", (event) => event.key === "Escape" && pressed && press(null));
addEventListener("hashchange", followLink);
picker.addEventListener("change", () => {
  showTeam();
  history.replaceState(null, "", `#${new URLSearchParams({ team: picker.selectedOptions[0].text })}`);
});
for (const control of all(".picker, .invitation")) control.hidden = false;
followLink();
