//! A formula in a file.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::parse::parse;
use super::syntax::{Fault, Syntax};
use crate::input::{Field, Node, Place, Problems, Value};

/// A text that parses. What its names mean depends on the stack that it is in.
#[derive(Clone, Debug)]
pub struct Written {
    pub text: String,
    pub place: Place,
    pub(super) syntax: Arc<Syntax>,
}

impl Written {
    pub fn parse(text: &str, place: &Place, problems: &mut Problems) -> Option<Self> {
        let syntax = parse(text).map_err(|fault| report(fault, text, place, problems)).ok()?;
        Some(Self { text: text.to_owned(), place: place.clone(), syntax: Arc::new(syntax) })
    }

    /// On one line, however it was laid out.
    pub fn line(&self) -> String {
        self.text.split_whitespace().collect::<Vec<&str>>().join(" ")
    }
}

impl PartialEq for Written {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

pub(super) fn report(fault: Fault, text: &str, place: &Place, problems: &mut Problems) {
    problems.add(&place.within(text, fault.span), fault.message, fault.remedy);
}

impl Field for Written {
    fn read(node: &Node, key: &str, problems: &mut Problems) -> Option<Self> {
        if let Value::Text(text) = &node.value {
            return Self::parse(text, &node.place, problems);
        }
        problems.add(&node.place, format!("{key} takes one formula"), format!("write {key} = \"...\", in quotes"));
        None
    }

    fn write(&self) -> Json {
        self.line().into()
    }

    fn schema() -> Json {
        json!({ "type": ["string", "integer", "boolean"] })
    }
}
