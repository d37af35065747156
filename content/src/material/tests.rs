use wobble_core::asset::{Defines, Shade, Wrap};
use wobble_core::math::Fixed;

use super::*;
use crate::files::Memory;
use crate::testing::png;

const XML: &str = r#"<Defines>
  <Define>_SHADER_USE_DIFFUSE_MAP_</Define> <Define> _SHADER_USE_NORMAL_MAP_ </Define>
  <Define>_SHADER_USE_SKINNING_</Define> <Define>_SHADER_USE_TWO_SIDED_</Define> <Define>_SHADER_USE_UV_SCROLL_</Define>
</Defines>
<Texture><DiffuseMap0 FileName=".\Texture\Stone.png"/><normalmap filename="texture/stone.png"/></Texture>
<Semantics>
  <Semantic Name="WORLD"/>
  <Semantic Name="AMBIENTCOLOR" ValueCount="4" Value1="255" Value2="128" Value3="0" Value4="255"/>
</Semantics>
<Parameters Tint="255 128 0" Scroll="0.5, 0" Wrap="clamp Mirror" Roughness="1"/>"#;

const TOML: &str = r##"
defines = ["two_sided"]
diffuse_map = 'Texture/stone.png'
normal_map = 'Texture/stone.png'
semantics = ["world", { name = "AMBIENTCOLOR", values = [255, 128, 0, 255] }]
tint = "#ff8000"
scroll = [0.5, 0]
wrap = ["clamp", "mirror"]
roughness = 1
"##;

fn load(name: &str, text: &str) -> Result<LoadedMaterial> {
    read(&Memory::from_iter([(name, text.into()), ("Texture/stone.png", png(2, 2, [9; 4]))]), name)
}

#[test]
fn toml_and_xml_with_or_without_a_root_give_one_material() {
    let loaded = load("a.toml", TOML).unwrap();
    let material = &loaded.material;
    assert_eq!(
        (material.tint, material.wrap, material.roughness),
        (Shade([128, 64, 0]), [Wrap::Clamp, Wrap::Mirror], 255)
    );
    assert_eq!((material.bindings[1].values[1], loaded.textures.len()), (Fixed::int(128), 1));
    let declared = format!("\u{feff}<?xml version=\"1.0\"?>\n<!-- stone -->{XML}").replace('\n', "\r\n");
    for xml in [XML.to_owned(), format!("<Material>{XML}</Material>"), declared] {
        assert_eq!(load("a.XML", &xml).unwrap(), loaded);
    }
}

#[test]
fn every_define_has_a_name_in_both_formats() {
    for define in Define::ALL {
        let name = define_name(define);
        let xml = format!("<Defines><Define>_SHADER_USE_{}_</Define></Defines>", name.to_uppercase());
        for loaded in [load("a.xml", &xml), load("a.toml", &format!("skinning = false\ndefines = ['{name}']"))] {
            assert_eq!(loaded.unwrap().material.defines, Defines::from_iter([define]));
        }
    }
}

#[test]
fn a_mistake_is_named_with_its_line_and_the_nearest_name() {
    for (name, text, cause) in [
        ("a.xml", "<Semantics>\n<Semantic Name='WROLD'/></Semantics>", "`WORLD`"),
        ("a.xml", "<Defines>\n<Define>_SHADER_USE_NORMAL_MAPS_</Define></Defines>", "`_SHADER_USE_NORMAL_MAP_`"),
        ("a.xml", "<Texture>\n<NormlMap FileName='a'/></Texture>", "`NormalMap`"),
        ("a.xml", "<Texture>\n<NormalMap/></Texture>", "needs a FileName"),
        ("a.xml", "<Semantics>\n<Semantic Name='TIME' ValueCount='2' Value1='1'/></Semantics>", "ValueCount"),
        ("a.xml", "<Semantics>\n<Semantic Name='TIME' Value1='NaN'/></Semantics>", "not a number"),
        ("a.xml", "<Parameters\nRoughnes='1'/>", "`roughness`"),
        ("a.xml", "<Defines>\n<Define>", "Define"),
        ("a.toml", "\nsemantics = ['TIMER']", "`TIME`"),
        ("a.toml", "\ndifuse_map = 'a'", "did you mean `diffuse_map`"),
        ("a.toml", "\ndefines = ['unlight']", "`unlit`"),
        ("a.toml", "\ndefines = ['additive', 'subtractive']", "both"),
        ("a.toml", "\ntint = [1.0, 0.5, 0.0]", "0 to 255"),
        ("a.toml", "\nmetallic = 2", "0 to 1"),
    ] {
        let error = load(name, text).unwrap_err();
        assert!(error.line == Some(2) && error.message.contains(cause), "{text}: {error}");
    }
    assert!(load("a.xml", &"<a>".repeat(100_000)).unwrap_err().message.contains("limit"));
    assert!(load("a.xml", &"<a>".repeat(999)).is_err());
}

#[test]
fn a_games_own_semantic_is_known_only_with_its_table() {
    let files = Memory::from_iter([("a.toml", "semantics = [{ name = 'Blink', values = [2] }]")]);
    let mut semantics = Semantics::default();
    assert!(read(&files, "a.toml").is_err());
    semantics.register("BLINK", &[0], |_, _| {});
    assert!(read_with(&files, "a.toml", &semantics).unwrap_err().message.contains("takes 0 values"));
    semantics.register("BLINK", &[1], |_, _| {});
    assert_eq!(read_with(&files, "a.toml", &semantics).unwrap().material.bindings[0].name, "BLINK");
}

#[test]
fn a_missing_map_and_a_map_without_its_define_are_warnings() {
    let missing = load("a.toml", "\ndiffuse_map = 'gone.png'").unwrap();
    assert_eq!((missing.warnings[0].line, &*missing.textures[0]), (Some(2), &crate::images::stand_in()));
    let unused = load("a.xml", "<Defines/><Texture><NormalMap FileName='Texture/stone.png'/></Texture>").unwrap();
    assert!(!unused.material.defines.has(Define::NormalMap));
    assert!(unused.warnings[0].message.contains("_SHADER_USE_NORMAL_MAP_"));
}
