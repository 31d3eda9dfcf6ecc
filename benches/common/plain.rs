//! The speed baseline: yardstick.toml hard-wired into an ordinary loop that counts wins and nothing else.

use std::hint::black_box;

struct Fighter {
    attacks: i32,
    strike: i32,
    dodge: Option<i32>,
    dice: u32,
    armor: i32,
    body: i32,
    payload: i32,
}

struct Dice([u64; 4]);

impl Dice {
    fn for_trial(trial: u64) -> Self {
        let mut x = trial.wrapping_mul(0xd1b5_4a32_d192_ed03);
        Dice([(); 4].map(|()| {
            x = x.wrapping_add(0x9e37_79b9_7f4a_7c15);
            let z = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            z ^ z >> 31
        }))
    }

    fn roll(&mut self, sides: u64) -> i32 {
        let [a, b, c, d] = self.0;
        self.0 = [a ^ d ^ b, b ^ c ^ a, c ^ a ^ b << 17, (d ^ b).rotate_left(45)];
        let word = a.wrapping_add(d).rotate_left(23).wrapping_add(a);
        (((word >> 32) * sides) >> 32) as i32 + 1
    }

    fn d6s(&mut self, count: u32) -> i32 {
        (0..count).map(|_| self.roll(6)).sum()
    }
}

fn rating(left: i32, most: i32) -> i32 {
    [(75, 20), (50, 18), (25, 15), (5, 12)]
        .iter()
        .find(|(share, _)| left * 100 > share * most)
        .map_or(8, |state| state.1)
}

/// Returns the winner's index and adds to the count of strike rolls.
fn duel(f: &[Fighter; 2], ratio: i32, dice: &mut Dice, strikes: &mut u64) -> usize {
    let (mut armor, mut body) = ([f[0].armor, f[1].armor], [f[0].body, f[1].body]);
    let mut loaded = [f[0].payload, f[1].payload];
    loop {
        let mut actions = [f[0].attacks, f[1].attacks];
        let mut a = dice.roll(2) as usize - 1;
        while actions != [0, 0] {
            a = 1 - a;
            let t = 1 - a;
            if actions[a] == 0 {
                continue;
            }
            actions[a] -= 1;
            if loaded[a] == 0 {
                loaded[a] = f[a].payload;
                continue;
            }
            loaded[a] -= 1;
            *strikes += 1;
            let natural = dice.roll(20);
            let total = natural + f[a].strike;
            if natural == 1 || total < 8 {
                continue;
            }
            if let (Some(bonus), true) = (f[t].dodge, actions[t] > 0) {
                actions[t] -= 1;
                let die = dice.roll(20);
                if die == 20 || natural < 20 && die + bonus >= total {
                    continue;
                }
            }
            let damage = dice.d6s(f[a].dice) * if natural == 20 { 2 } else { 1 };
            let rating = rating(armor[t], f[t].armor);
            if armor[t] <= 0 || rating < 20 && total > rating {
                body[t] -= damage * ratio;
            } else {
                armor[t] -= damage;
                if natural == 20 {
                    body[t] -= 3 * dice.d6s(f[a].dice)
                }
            }
            if body[t] <= 0 {
                return a;
            }
        }
    }
}

/// Red's share of wins, and the mean strike rolls.
pub fn play(trials: u64) -> (f64, f64) {
    let (fighters, ratio) = black_box((
        [
            Fighter { attacks: 4, strike: 3, dodge: Some(2), dice: 3, armor: 80, body: 55, payload: 20 },
            Fighter { attacks: 5, strike: 2, dodge: None, dice: 4, armor: 50, body: 50, payload: 10 },
        ],
        10,
    ));
    let mut strikes = 0;
    let wins =
        (0..trials).filter(|&trial| duel(&fighters, ratio, &mut Dice::for_trial(trial), &mut strikes) == 0).count();
    (wins as f64 / trials as f64, strikes as f64 / trials as f64)
}
