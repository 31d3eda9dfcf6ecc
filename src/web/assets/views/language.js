// The language of formulas, in brief.

import { h } from "../dom.js";
import { fold, hint } from "../form/parts.js";
import { state } from "../state.js";

const EXAMPLES = [
  ["value * 2 + 1", "Whole numbers, with + - * / and brackets."],
  ["if natural == 20 then value * 3 else value", "Every if has an else. Compare with == != < <= > >=."],
  ["weapon is laser and not target is creature", "Tags, joined by and, or and not."],
  ["value - 3 M.D.", "Points are S.D.C., unless you write M.D."],
  ["1D20 > target.pe", "Dice, and a fighter's figures."],
  ["max(1, min(value, 50))", "The greater, and the lesser."],
  ["chance(25)", "True 25% of the time."],
];

export function language() {
  return fold("language", { title: "How to write a formula" }, () => [
    h(
      "dl",
      {},
      EXAMPLES.map(([formula, meaning]) => [h("dt", {}, h("code", {}, formula)), h("dd", {}, meaning)]),
    ),
    hint(
      `A fighter's figures, after self, attacker or target and a dot: ${state.catalog.vocabulary.figures.join(", ")}.`,
    ),
    hint("Your named numbers can be read too, and so can any setting that is a number, such as mdc_ratio."),
  ]);
}
