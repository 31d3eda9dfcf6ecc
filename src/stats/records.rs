//! Any list of records as a data frame.

use polars::prelude::*;
use serde_json::{Map, Value as Json};

use crate::input::Result;

/// A table inside a record becomes fields such as `readings.lower-bursts`.
fn flattened(record: &Json) -> Map<String, Json> {
    let mut flat = Map::new();
    for (key, value) in record.as_object().into_iter().flatten() {
        match value {
            Json::Object(inner) => {
                flat.extend(inner.iter().map(|(own, value)| (format!("{key}.{own}"), value.clone())))
            }
            plain => drop(flat.insert(key.clone(), plain.clone())),
        }
    }
    flat
}

/// A column for each field that any record has. `text` is applied to all that users wrote.
pub fn records_frame(records: &[Json], text: impl Fn(&str) -> String) -> Result<DataFrame> {
    let records: Vec<Map<String, Json>> = records.iter().map(flattened).collect();
    let keys: PlIndexSet<&String> = records.iter().flat_map(Map::keys).collect();
    let column = |key: &String| {
        let values = || records.iter().map(|record| record.get(key).filter(|value| !value.is_null()));
        let are_all =
            |is_kind: fn(&Json) -> bool| values().flatten().next().is_some() && values().flatten().all(is_kind);
        let as_text = |value: &Json| value.as_str().map_or_else(|| value.to_string(), &text);
        let name: PlSmallStr = text(key).into();
        match () {
            () if are_all(Json::is_boolean) => {
                Column::new(name, Vec::from_iter(values().map(|value| value?.as_bool())))
            }
            () if are_all(Json::is_i64) => Column::new(name, Vec::from_iter(values().map(|value| value?.as_i64()))),
            () if are_all(Json::is_number) => Column::new(name, Vec::from_iter(values().map(|value| value?.as_f64()))),
            () => Column::new(name, Vec::from_iter(values().map(|value| value.map(as_text)))),
        }
    };
    Ok(DataFrame::new_infer_height(keys.into_iter().map(column).collect())?)
}
