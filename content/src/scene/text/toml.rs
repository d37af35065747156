//! Reads and writes TOML.

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use wobble_core::data::{Data, Kind, Mismatch};

use super::{Lines, MAX_DEPTH, Result};
use crate::parsing::unseen_cause;

/// TOML has no null, so a table of just this key stands for it.
const NULL: &str = "$null";

/// Parses a TOML document. Tables keep the order of the file.
pub fn parse_toml(text: &str) -> Result {
    let lines = Lines::new(text);
    let table = DeTable::parse(text).map_err(|error| {
        let line = error.span().map_or(0, |span| lines.at(span.start));
        let hint = error.span().map_or("", |span| unseen_cause(text, span.start));
        Mismatch::new(line, format!("{hint}{}", error.message()))
    })?;
    from_toml(&Spanned::new(0..0, DeValue::Table(table.into_inner())), &lines, 2 * MAX_DEPTH)
}

fn from_toml(value: &Spanned<DeValue>, lines: &Lines, depth: usize) -> Result {
    let mut line = lines.at(value.span().start);
    let fail = move |message: &str| Mismatch::new(line, message);
    let depth = depth.checked_sub(1).ok_or_else(|| fail("tables and lists nest too deep"))?;
    let kind = match value.get_ref() {
        DeValue::Boolean(value) => Kind::Bool(*value),
        DeValue::Datetime(time) => Kind::Text(time.to_string()),
        DeValue::Integer(number) => {
            let number = i64::from_str_radix(number.as_str(), number.radix());
            Kind::Int(number.map_err(|_| fail("the number does not fit in 64 bits"))?.into())
        }
        DeValue::Float(number) => {
            let number = number.as_str().parse().ok().filter(|number: &f64| number.is_finite());
            Kind::Decimal(number.ok_or_else(|| fail("the number is not finite"))?)
        }
        DeValue::String(text) => {
            // A line break straight after the opening quotes is not part of the text.
            let written = &lines.text[value.span()];
            line += u32::from(written.get(3..).is_some_and(|rest| rest.starts_with(['\n', '\r'])));
            Kind::Text(if written.contains('\r') { text.replace("\r\n", "\n") } else { text.to_string() })
        }
        DeValue::Array(items) => {
            Kind::List(items.iter().map(|item| from_toml(item, lines, depth)).collect::<Result<_>>()?)
        }
        DeValue::Table(table) => {
            let mut fields: Vec<_> = table.iter().collect();
            fields.sort_by_key(|(key, _)| key.span().start);
            let field = |(key, value): &(&Spanned<toml::de::DeString>, &Spanned<DeValue>)| {
                Ok((key.get_ref().to_string(), from_toml(value, lines, depth)?))
            };
            match &fields[..] {
                [(key, _)] if key.get_ref() == NULL => Kind::Null,
                _ => Kind::Table(fields.iter().map(field).collect::<Result<_>>()?),
            }
        }
    };
    Ok(Data::at(line, kind))
}

/// A key as TOML writes it.
pub fn toml_key(key: &str) -> String {
    let bare = !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if bare { key.to_owned() } else { serde_json::Value::from(key).to_string().replace('\x7f', "\\u007f") }
}

/// A value as TOML writes it after `=`.
pub fn toml_value(data: &Data, out: &mut String) -> std::result::Result<(), String> {
    match &data.kind {
        Kind::Null => out.push_str(&format!("{{ \"{NULL}\" = true }}")),
        Kind::Int(number) if i64::try_from(*number).is_err() => return Err(format!("TOML cannot hold {number}")),
        Kind::Bool(_) | Kind::Int(_) => out.push_str(&data.to_string()),
        Kind::Decimal(number) => out.push_str(&format!("{number:?}")),
        Kind::Text(text) => out.push_str(&toml::Value::from(text.as_str()).to_string()),
        Kind::List(items) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                out.push_str(if index == 0 { "" } else { ", " });
                toml_value(item, out)?;
            }
            out.push(']');
        }
        Kind::Table(fields) => {
            out.push('{');
            for (index, (key, value)) in fields.iter().enumerate() {
                out.push_str(&format!("{} {} = ", if index == 0 { "" } else { "," }, toml_key(key)));
                toml_value(value, out)?;
            }
            out.push_str(if fields.is_empty() { "}" } else { " }" });
        }
    }
    Ok(())
}
