//! A material as XML has it: `<Defines>`, `<Texture>`, `<Semantics>` and `<Parameters>`, with or without a root.

use roxmltree::{Document, Node};
use toml::Value;
use wobble_core::asset::{Define, MapSlot};
use wobble_core::math::Fixed;
use wobble_core::names;
use wobble_core::picture::Semantics;

use super::LoadedMaterial;
use super::table::{MaterialTable, Semantic, Switch, define_name, snake_case};
use crate::files::Files;
use crate::parsing::suggesting;
use crate::{Error, Result};

/// The parser recurses for each level of nesting, which this keeps within the stack.
const MAX_TAGS: usize = 1000;
const SECTIONS: [&str; 5] = ["Defines", "Texture", "Textures", "Semantics", "Parameters"];
/// In the order of [`MapSlot::ALL`].
const MAPS: [&str; 6] = ["DiffuseMap0", "DiffuseMap1", "NormalMap", "SpecularMap", "OrmMap", "EmissiveMap"];

pub fn read(files: &dyn Files, path: &str, text: &str, semantics: &Semantics) -> Result<LoadedMaterial> {
    let label = files.label(path);
    if text.matches('<').count() > MAX_TAGS {
        return Err(Error::new(label, format!("there are more tags than the limit of {MAX_TAGS}")));
    }
    // A root of our own goes after the declaration, on the same line.
    let declared = text.trim_start().starts_with("<?xml").then(|| text.find("?>")).flatten();
    let (declaration, body) = text.split_at(declared.map_or(0, |end| end + 2));
    let text = format!("{}<file>{body}</file>", "\n".repeat(declaration.matches('\n').count()));
    let document =
        Document::parse(&text).map_err(|error| Error::new(&label, &error).at_line(error.pos().row as usize))?;
    let mut reader = Reader { label: &label, text: &text, warnings: Vec::new() };
    let mut sections: Vec<_> = elements(document.root_element()).collect();
    if let [root] = sections[..]
        && !is_section(root)
    {
        sections = elements(root).collect();
    }
    if !sections.iter().any(|&section| is_section(section)) {
        return Err(Error::new(label, "this is no material: it has no <Defines>, <Texture> or <Semantics>").at_line(1));
    }
    let mut table = reader.parameters(&sections)?;
    let has_defines = sections.iter().any(|&section| is(section, "Defines"));
    for &section in &sections {
        if !is_section(section) {
            reader.warnings.push(reader.error(section, names::unknown("element", section.tag_name().name(), SECTIONS)));
        }
        for element in elements(section) {
            match section.tag_name().name().to_lowercase().as_str() {
                "defines" => table.defines.push(reader.define(element)?),
                "texture" | "textures" => reader.map(element, &mut table)?,
                "semantics" => table.semantics.push(reader.semantic(element)?),
                _ => {}
            }
        }
    }
    let mut loaded = table.load_from(files, path, &text, semantics)?;
    // A list of defines is the whole set, as it is to a shader's compiler.
    let listed = table.defines.iter().map(|switch| switch.0).collect();
    let implied =
        if has_defines { std::mem::replace(&mut loaded.material.defines, listed) } else { Default::default() };
    for define in Define::ALL
        .into_iter()
        .filter(|&define| define != Define::Skinning && implied.has(define) && !listed.has(define))
    {
        let name = define_name(define);
        let message = format!(
            "its {} has no effect until <Defines> holds _SHADER_USE_{}_",
            name.replace('_', " "),
            name.to_uppercase()
        );
        reader.warnings.push(Error::new(&label, message));
    }
    loaded.warnings.append(&mut reader.warnings);
    Ok(loaded)
}

struct Reader<'a> {
    label: &'a str,
    text: &'a str,
    warnings: Vec<Error>,
}

impl Reader<'_> {
    /// The attributes of `<Parameters>` are the keys of the TOML table.
    fn parameters(&self, sections: &[Node]) -> Result<MaterialTable> {
        let (mut keys, mut table) = (toml::Table::new(), MaterialTable::default());
        for &section in sections.iter().filter(|&&section| is(section, "Parameters")) {
            for attribute in section.attributes() {
                let words = attribute.value().split([' ', ',']).filter(|word| !word.is_empty());
                let number = |word: &str| word.parse().map(Value::Integer).or_else(|_| word.parse().map(Value::Float));
                let mut values: Vec<_> =
                    words.map(|word| number(word).unwrap_or_else(|_| word.to_lowercase().into())).collect();
                keys.insert(
                    snake_case(attribute.name()),
                    if values.len() == 1 { values.remove(0) } else { values.into() },
                );
                table = keys.clone().try_into().map_err(|error: toml::de::Error| {
                    let problem = format!("{}: {}", attribute.name(), suggesting(error.message()));
                    Error::new(self.label, problem).at_offset(self.text, attribute.range().start)
                })?;
            }
        }
        Ok(table)
    }

    fn define(&self, element: Node) -> Result<Switch> {
        let name: String = element.children().filter(Node::is_text).filter_map(|text| text.text()).collect();
        Switch::try_from(name).map_err(|problem| self.error(element, problem))
    }

    fn map(&self, element: Node, table: &mut MaterialTable) -> Result<()> {
        let known = MAPS.iter().position(|name| is(element, name)).or(is(element, "DiffuseMap").then_some(0));
        let slot = known.ok_or_else(|| self.error(element, names::unknown("map", element.tag_name().name(), MAPS)))?;
        let place = match MapSlot::ALL[slot] {
            MapSlot::Diffuse => &mut table.diffuse_map,
            MapSlot::SecondDiffuse => &mut table.second_diffuse_map,
            MapSlot::Normal => &mut table.normal_map,
            MapSlot::Specular => &mut table.specular_map,
            MapSlot::Orm => &mut table.orm_map,
            MapSlot::Emissive => &mut table.emissive_map,
        };
        if place.is_some() {
            return Err(self.error(element, format!("there are two <{}> elements", MAPS[slot])));
        }
        *place = Some(self.required(element, "FileName")?.to_owned()).filter(|name| !name.is_empty());
        Ok(())
    }

    fn semantic(&self, element: Node) -> Result<Semantic> {
        let given = (1..).take_while(|number| attribute(element, &format!("Value{number}")).is_some()).count();
        if let Some(count) = attribute(element, "ValueCount").filter(|count| count.parse() != Ok(given)) {
            return Err(
                self.error(element, format!("ValueCount is `{count}`, but there are {given} values from Value1 on"))
            );
        }
        let values = (1..=given).map(|number| {
            let text = self.required(element, &format!("Value{number}"))?;
            let value = text.parse().ok().and_then(Fixed::from_f64);
            value.ok_or_else(|| {
                self.error(element, format!("Value{number}: `{text}` is not a number from -32768 to 32767"))
            })
        });
        Ok(Semantic::Valued {
            name: self.required(element, "Name")?.to_owned(),
            values: values.collect::<Result<_>>()?,
        })
    }

    fn required<'n>(&self, element: Node<'n, '_>, name: &str) -> Result<&'n str> {
        attribute(element, name)
            .ok_or_else(|| self.error(element, format!("<{}> needs a {name}", element.tag_name().name())))
    }

    fn error(&self, element: Node, problem: String) -> Error {
        Error::new(self.label, problem).at_offset(self.text, element.range().start)
    }
}

fn elements<'a, 'input>(parent: Node<'a, 'input>) -> impl Iterator<Item = Node<'a, 'input>> {
    parent.children().filter(Node::is_element)
}

fn is_section(element: Node) -> bool {
    SECTIONS.iter().any(|name| is(element, name))
}

fn is(element: Node, name: &str) -> bool {
    element.tag_name().name().eq_ignore_ascii_case(name)
}

fn attribute<'a>(element: Node<'a, '_>, name: &str) -> Option<&'a str> {
    element
        .attributes()
        .find(|attribute| attribute.name().eq_ignore_ascii_case(name))
        .map(|attribute| attribute.value().trim())
}
