// The page: which view is shown, and keeping its results up to date.

import { Refusal, button, catalog, element, linkedState, on, parseStack, post, saveState, stackText, state } from "./common.js";
import { encounterControls, load } from "./encounter.js";
import { showFaults } from "./forms.js";
import { choice, rulesControls, showResolved } from "./rules.js";

/** The trials of each job's estimates: a quick one first. */
const STAGES = { run: [2000, 200000], compare: [2000, 100000], sweep: [1000, 20000], ablate: [500, 20000], solve: [2000, 30000], replay: [20000] };
/** Edits closer together than this are one. */
const PAUSE_MS = 40;

const [controls, answer, problems, results, status] = ["controls", "answer", "problems", "results", "status"].map((id) => document.getElementById(id));
let work = new AbortController();
let timer = 0;

const both = () => ({ scenario: state.scenario, rules: state.stacks.map(stackText) });
const played = () => ({ scenario: state.scenario, rules: [stackText(state.stacks[state.played])] });

/** @returns {[string, object]} The job that the view shows, and its request. */
function viewJob() {
  if (state.view === "replay") return ["replay", { ...both(), where: state.pick }];
  if (state.view !== "rules") return ["run", played()];
  if (state.study !== "sweep") return [state.study, both()];
  // The sweep sets the ratio, so stacks that differ in nothing else are one curve.
  const bare = state.stacks.map(({ edition, layers, settings: { mdc_ratio, ...settings } }) => stackText({ edition, settings, layers: layers.filter((name) => !name.startsWith("ratio-")) }));
  return ["sweep", { scenario: state.scenario, rules: [...new Set(bare)], vary: "mdc_ratio=1,5,10,20,50,100" }];
}

/** @param {Error} error */
function showError(error) {
  showFaults(error instanceof Refusal ? error.problems : []);
  problems.replaceChildren(element("pre", {}, error instanceof Refusal ? error.message : "The workbench does not answer. Is megaduel serve still running?"));
  status.textContent = "Something needs fixing";
}

/** Cancels whatever is running, then shows ever better estimates. @param {[string, object]} job @param {string} [lead] */
async function refresh([job, request], lead) {
  work.abort();
  const { signal } = (work = new AbortController());
  const heading = lead ? element("div", { class: "actions" }, button("Back to the encounter", on.edited), element("span", { class: "hint" }, lead)) : "";
  try {
    if (state.view === "rules") showResolved(await Promise.all(state.stacks.map(async (stack) => (await post("files", { scenario: "mirror", rules: stackText(stack) }, signal)).stacks[0])));
    for (const trials of STAGES[job]) {
      const { html, command, warnings = [] } = await post(job, { ...request, trials }, signal);
      const isFinal = trials === STAGES[job].at(-1);
      // The server has escaped all of the user's text in this.
      const page = Object.assign(element("div", {}), { innerHTML: html });
      results.replaceChildren(heading, page, element("p", { class: "note" }, "The same on the command line, with the scenario from Keep it:"), element("pre", { id: "command" }, command));
      problems.replaceChildren(...warnings.slice(0, 4).map((/** @type {string} */ warning) => element("p", {}, `Warning: ${warning}`)));
      showFaults([]);
      answer.className = isFinal ? "final" : "";
      const verdict = page.querySelector(".verdict strong")?.textContent;
      status.textContent = `${verdict ? `${verdict} · ` : ""}${isFinal ? "up to date" : "first estimate, refining…"}`;
    }
  } catch (error) {
    if (!signal.aborted) showError(error);
  }
}

function markStale() {
  work.abort();
  clearTimeout(timer);
  answer.className = "stale";
  status.textContent = "Working…";
}

on.edited = () => {
  markStale();
  timer = setTimeout(() => (saveState(), refresh(viewJob())), PAUSE_MS);
};

on.solve = (index) => {
  const [party, foes] = state.scenario.side;
  const name = foes.fighter[index].name;
  const others = foes.fighter.some((/** @type {any} */ foe, /** @type {number} */ at) => at !== index && Number(foe.count ?? 1) > 0);
  const request = { ...played(), vary: `${foes.name}.${name}.count=${others ? 0 : 1}..16`, goal: `${party.name}.any_dead<=5%` };
  markStale();
  answer.focus();
  refresh(["solve", request], `The most of ${name} that keeps the chance of any death to 5%.`);
};

/** @param {() => Promise<[string, string]>} make Gives a file's name and text. */
const download = (make) => async () => {
  try {
    status.textContent = "Preparing the file…";
    const [name, text] = await make();
    const link = element("a", { href: URL.createObjectURL(new Blob([text])), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
    status.textContent = `Downloaded ${name}`;
  } catch (error) {
    showError(error);
  }
};

function keepControls() {
  const scenario = async () => {
    // A layer file's name means nothing in another folder, so only a stack without one goes along.
    const [rules] = played().rules;
    const files = await post("files", { scenario: { ...state.scenario, ...(!rules.includes(".") && { rules }) }, rules });
    return [files.file, files.scenario];
  };
  const layer = async () => ["our-rules.toml", (await post("files", { scenario: "mirror", rules: stackText(state.stacks[1]) })).stacks[0].layer];
  const report = (/** @type {string} */ job, /** @type {() => object} */ request) => async () => [`${job}-report.html`, (await post(job, { ...request(), trials: STAGES[job].at(-1), report: true })).html];
  const copy = () => navigator.clipboard.writeText(location.href).then(() => (status.textContent = "Link copied"), () => (status.textContent = "Copy the link from the address bar"));
  return [
    element("h2", {}, "Files"),
    element("div", { class: "actions" }, button("Download the scenario", download(scenario), { id: "download-scenario" }), button("Download your rules as a layer", download(layer), { id: "download-layer" })),
    element("h2", {}, "Reports"),
    element("div", { class: "actions" }, button("Download the encounter's report", download(report("run", played)), { id: "download-report" }), button("Download the comparison", download(report("compare", both)))),
    element("h2", {}, "Link"),
    element("p", {}, "This page's address holds everything on it. Bookmark it, or send it to someone who runs the workbench too."),
    button("Copy the link", copy),
  ];
}

const replayControls = () => [
  choice("pick", "Which fight", { typical: "A typical fight", disaster: "A disaster", shortest: "The shortest", longest: "The longest" }),
  element("p", { class: "hint" }, `It is picked under ${stackText(state.stacks[0])}, and played again on the same dice under ${stackText(state.stacks[1])}.`),
];

on.reshaped = () => {
  const focused = document.activeElement?.id;
  const view = { encounter: encounterControls, rules: rulesControls, replay: replayControls, keep: keepControls }[state.view];
  controls.replaceChildren(element("div", {}, view()));
  for (const tab of document.querySelectorAll("nav button")) {
    if (tab.getAttribute("data-view") === state.view) tab.setAttribute("aria-current", "page");
    else tab.removeAttribute("aria-current");
  }
  document.getElementById(focused)?.focus();
  showResolved();
  on.edited();
};

function start() {
  const example = () => {
    Object.assign(state, { view: "encounter", stacks: ["ultimate", "ultimate+ratio-10"].map(parseStack), played: 0, study: "compare", pick: "typical" });
    load(structuredClone(catalog.scenarios.find((/** @type {any} */ entry) => entry.name === "road-ambush")));
  };
  try {
    example();
    Object.assign(state, location.hash.length > 1 ? linkedState() : {});
    on.reshaped();
  } catch {
    example();
    on.reshaped();
    controls.prepend(element("p", { class: "fault" }, "That link is damaged, so this is the example instead."));
  }
}

Object.assign(catalog, await (await fetch("/api/catalog")).json());
document.querySelectorAll("nav button").forEach((tab) => tab.addEventListener("click", () => ((state.view = tab.getAttribute("data-view")), results.replaceChildren(), on.reshaped())));
status.addEventListener("click", (event) => (event.preventDefault(), answer.focus(), answer.scrollIntoView()));
addEventListener("hashchange", start);
addEventListener("pagehide", saveState);
start();
