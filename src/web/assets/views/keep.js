// Taking the work away: reports, a summary to post, files and a link.

import { linkTo } from "../address.js";
import { h } from "../dom.js";
import { asFiles, folder, play } from "../engine.js";
import { faultsOf, isWithin } from "../faults.js";
import { choiceField, fields } from "../form/fields.js";
import { actions, button, fold, hint, optionsOf, outcome, tell } from "../form/parts.js";
import { shelveOwnEncounter } from "../shelf.js";
import { edit, state, update } from "../state.js";
import { startTask, taskView } from "../tasks.js";
import { titleOf, withIncludes } from "../work/layers.js";
import { formsRequest, toKeep } from "../work/question.js";
import { freeName } from "../work/sides.js";
import { questionOf } from "../work/topics.js";
import { LOCAL } from "../work/work.js";

/** @typedef {{ name: string, text: string }} File */
/** @typedef {import("../engine.js").Following} Following */

const TOPICS = {
  odds: "The encounter's odds",
  foes: "How many foes",
  replay: "The replay",
  compare: "The comparison: what changes",
  ablate: "Which rule did it",
  sweep: "Every value",
  tune: "The tuning",
  effect: "The effect of the rule in the editor",
};
/** Long enough for a browser that first asks where to save. */
const DOWNLOAD_MS = 60_000;

const question = () => questionOf(state.work.kept, state.work, state.catalog);

/**
 * @param {string} group Of the outcome.
 * @param {string} name
 * @param {(task: Following) => Promise<string>} work Gives what was done.
 */
async function attempt(group, name, work) {
  const id = `${group}.${name}`;
  if (state.tasks[id]) return;
  tell(group, {});
  const starter = document.activeElement?.id;
  const task = startTask(id, () => {
    tell(group, { lines: ["Stopped."] });
    update({ focus: starter });
  });
  try {
    update({ notice: { text: await work(task) } });
  } catch (error) {
    if (!task.signal.aborted) tell(group, { faults: faultsOf(error) });
  } finally {
    task.end();
  }
}

/** @param {string} group */
function attempts(group) {
  const running = Object.keys(state.tasks).filter((id) => state.tasks[id] && isWithin(id, group));
  return [running.map((id) => h("p", { class: "progress", key: id }, taskView(id, "Preparing…"))), outcome(group)];
}

/** @param {string} id @param {string} label @param {(task: Following) => Promise<File>} make @param {string} [group] Of its outcome. */
function downloadButton(id, label, make, group = "files") {
  const download = async (/** @type {Following} */ task) => {
    const { name, text } = await make(task);
    task.signal?.throwIfAborted();
    const link = Object.assign(document.createElement("a"), {
      href: URL.createObjectURL(new Blob([text])),
      download: name,
    });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MS);
    return `Downloaded ${name}.`;
  };
  return button(label, () => attempt(group, id, download), { id: `download-${id}` });
}

/** @param {Record<string, boolean>} extra @param {Following} task */
const playToKeep = (extra, task) => play(question().job, { ...toKeep(question()), ...extra }, task);

/** @param {string} text @param {string} what */
const copy = (text, what) =>
  navigator.clipboard.writeText(text).then(
    () => `Copied ${what}.`,
    () => `This browser does not let the page copy. Select ${what} and copy it yourself.`,
  );

/** @param {Following} task */
async function summarize(task) {
  const about = state.answer.result;
  const { summary = "" } = await playToKeep({ summary: true }, task);
  update({ summary: { about, text: summary } });
  return copy(summary, "the summary");
}

function findings() {
  const { kept } = state.work;
  const report = async (/** @type {Following} */ task) => ({
    name: `${kept}-report.html`,
    text: (await playToKeep({ report: true }, task)).html,
  });
  const data = async (/** @type {Following} */ task) => ({
    name: `${kept}.json`,
    text: JSON.stringify((await playToKeep({}, task)).data, null, 2),
  });
  const { stage, result } = state.answer;
  const summary = state.summary?.about === result && state.summary.text;
  return [
    fields(choiceField(["kept"], optionsOf(TOPICS), { label: "What to keep", isWide: true })),
    ["faulty", "wanting"].includes(stage)
      ? hint("There is no answer to keep yet.")
      : actions(
          downloadButton("report", "Download the report", report, "findings"),
          downloadButton("data", "Download its figures", data, "findings"),
          kept !== "replay" &&
            button("Copy a summary to post", () => attempt("findings", "summary", summarize), { id: "summarize" }),
        ),
    attempts("findings"),
    summary && h("textarea", { id: "summary", "aria-label": "The summary", rows: 12, readonly: true, value: summary }),
  ];
}

function files() {
  const { work, catalog } = state;
  const { layers, scenario } = formsRequest(work);
  const played = work.stacks[work.played];
  // A comparison may call the encounter something else, and its command must find the file.
  const encounter = async () => {
    const own = question().request.scenario ?? scenario;
    const { file, scenario: text } = await asFiles({ scenario: own, stacks: [played], layers });
    return { name: file, text };
  };
  const party = async () => {
    // It may have no foes yet.
    const [own] = scenario.side;
    const side = [own, { name: freeName("Foes", [own.name]), fighter: "thug" }];
    return { name: "party.toml", text: (await asFiles({ scenario: { side }, stacks: [played], layers })).party };
  };
  const stack = async () => {
    const { stacks } = await asFiles({ scenario: "mirror", stacks: [work.stacks[1]], layers });
    return { name: "our-rules.toml", text: stacks[0].layer };
  };
  const ownRule = (/** @type {string} */ file, /** @type {number} */ index) =>
    downloadButton(`rule-${index}`, `The rule ${titleOf(file, work)}`, async () => ({
      name: file.split("/").at(-1) ?? file,
      text: (await asFiles({ scenario: "mirror", layers })).layers[index].text,
    }));
  const needed = withIncludes(played.layers, work, catalog).filter((name) => layers.some(({ file }) => file === name));
  return [
    actions(
      downloadButton("scenario", "The encounter", encounter),
      downloadButton("party", "The party", party),
      downloadButton("layer", "Your rules, as one file", stack),
      layers.map(({ file }, index) => ownRule(file, index)),
    ),
    needed.length > 0 &&
      hint(
        `Keep ${needed.map((name) => titleOf(name, work)).join(" and ")} beside the encounter, which is played under it.`,
      ),
    attempts("files"),
  ];
}

function shelved() {
  const opening = (/** @type {import("../work/work.js").Work} */ work, /** @type {number} */ index) => {
    const name = work.scenario.name || "Encounter";
    const open = () => {
      shelveOwnEncounter();
      edit(() => work, { notice: `Opened your earlier work, ${name}.`, folds: {}, focus: "notice-undo" });
    };
    return button(name, open, { id: `shelved-${index}` });
  };
  return state.shelved.length > 0 && [h("h2", {}, "Earlier work"), actions(state.shelved.map(opening))];
}

export function keepView() {
  const { stage, result } = state.answer;
  const own = state.catalog.scenarios.filter(({ group }) => group === LOCAL);
  const named = own.map(({ name }) => name).filter((name) => state.work.fights.includes(name));
  const copyLink = () => attempt("link", "copy", () => copy(linkTo(state.work), "the address"));
  return [
    h("h2", {}, "The answer"),
    findings(),
    h("h2", {}, "Link"),
    hint(
      "This page's address holds all your work, your own rules too. Bookmark it, or send it to ",
      folder ? "anyone." : "someone who has the workbench.",
      named.length > 0 && ` They will need ${named.join(" and ")} too.`,
    ),
    actions(button("Copy the link", copyLink, { id: "copy-link" })),
    h("h2", {}, "Files to open later"),
    files(),
    fold("command", { title: "For the command line" }, () => [
      hint(
        "With the files above, this gives the same figures. Only the command line writes CSV, Parquet and PNG files.",
      ),
      h("pre", { id: "command" }, stage === "final" ? result?.command : "It comes with the finished answer."),
    ]),
    shelved(),
  ];
}
