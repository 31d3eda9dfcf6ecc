// What a GM asks of the encounter.

import { idOf, listAt, tidied, valueAt } from "./paths.js";
import { PERCENTAGE, numberAt, stages, under, wantedFighters } from "./question.js";
import { PARTY, countOf, fighterPaths, headCount } from "./sides.js";

/** @typedef {import("./work.js").Work} Work */
/** @typedef {import("./work.js").Json} Json */
/** @typedef {import("./paths.js").Path} Path */
/** @typedef {import("./question.js").Question} Question */

/** @param {string} job @param {Work} work @param {number[]} [stacks] */
function ofEncounter(job, work, stacks = [work.played]) {
  const question = under(job, work, stacks);
  question.request.scenario = tidied(work.scenario);
  question.wanting = wantedFighters(work);
  return question;
}

/** @param {Work} work @returns {Question} */
export function odds(work) {
  return { ...ofEncounter("run", work), stages: stages(headCount(work.scenario), work, { outlook: true }) };
}

/** @param {Work} work */
export const foePaths = (work) => fighterPaths(work).filter((path) => !idOf(path).startsWith(`${idOf(PARTY)}.`));

/** The one to count: as chosen, or else the most numerous. @param {Work} work @returns {Path | undefined} */
export function countedFoe(work) {
  const foes = foePaths(work).toSorted((a, b) => countOf(valueAt(work, b)) - countOf(valueAt(work, a)));
  return foes.find((path) => idOf(path) === work.foes.foe) ?? foes[0];
}

/** @param {Work} work */
export function foes(work) {
  const question = ofEncounter("solve", work);
  const path = countedFoe(work);
  if (!path) return question;
  const [foe, side, party] = [path, path.slice(0, -2), PARTY].map((own) => valueAt(work, own));
  const hasCompany = side.fighter.some((/** @type {Json} */ other) => other !== foe && countOf(other) > 0);
  const key = `${side.name}.${foe.name}.count`;
  const most = numberAt(question, work, ["foes", "most"], { least: 2, most: 200, isWhole: true });
  const risk = numberAt(question, work, ["foes", "risk"], PERCENTAGE);
  const wins = numberAt(question, work, ["foes", "wins"], PERCENTAGE);
  Object.assign(question.request, {
    vary: `${key}=${hasCompany ? 0 : 1}..${most}`,
    labels: { [key]: `Number of ${foe.name}` },
    goal: [`${party.name}.any_dead<=${risk}%`, ...(wins > 0 ? [`${party.name}.win>=${wins}%`] : [])],
  });
  question.places["--vary"] = "foes.most";
  question.stages = stages(4 * (headCount(work.scenario) + most / 2), work);
  return question;
}

/** What a fight can be picked for, besides its length. @param {Work} work @returns {{ pick: string, name: string }[]} */
export function deaths(work) {
  const present = listAt(work, [...PARTY, "fighter"]).map((fighter, index) => ({ fighter, index }));
  return present
    .filter(({ fighter }) => countOf(fighter) > 0)
    .map(({ fighter, index }) => ({ pick: `dead-${index}`, name: fighter.name + (countOf(fighter) > 1 ? " 1" : "") }));
}

/** @param {Work} work */
export function pickOf(work) {
  return work.pick.startsWith("dead-") && !deaths(work).some(({ pick }) => pick === work.pick) ? "typical" : work.pick;
}

/** @param {Work} work */
export function replay(work) {
  const question = ofEncounter("replay", work, work.replay.both ? [0, 1] : [work.played]);
  const death = deaths(work).find(({ pick }) => pick === work.pick);
  const where = death ? `${valueAt(work, PARTY).name}.${death.name}.dead` : pickOf(work);
  Object.assign(question.request, { where, seed: work.replay.seed });
  question.stages = [{ trials: headCount(work.scenario) > 50 ? 2000 : 20000 }];
  return question;
}
