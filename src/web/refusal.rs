//! An error as the routes tell it.

use serde_json::{Value as Json, json};

use crate::input::{Error, Place, Problem};

pub fn refusal(error: &Error) -> Json {
    json!({ "error": error.to_string(), "problems": problems(error) })
}

pub fn problems(error: &Error) -> Vec<Json> {
    let Error::Input(problems) = error else { return Vec::new() };
    problems.list().iter().map(problem).collect()
}

fn problem(problem: &Problem) -> Json {
    let place = problem.place.as_ref();
    let field = |place: &Place| match &problem.missing {
        Some(key) => format!("{}.{key}", place.source().name),
        None => place.source().name.clone(),
    };
    json!({
        "place": place.map(Place::to_string),
        "message": problem.message,
        "remedy": problem.remedy,
        "field": place.map(field),
        "span": place.and_then(Place::span).map(|span| [span.start, span.end]),
        "advice": problem.remedy_in_words(),
    })
}
