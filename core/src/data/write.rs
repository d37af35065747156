//! [`Data`] from serde types.

use serde::ser::{self, Serialize};

use super::{Data, Kind, Mismatch, Table};

type Result<T = Data> = std::result::Result<T, Mismatch>;

#[derive(Clone, Copy)]
pub(super) struct Writer {
    pub exact: bool,
}

/// A list or table on its way, perhaps inside an enum's variant.
pub(super) struct Parts {
    writer: Writer,
    variant: Option<&'static str>,
    items: Vec<Data>,
    fields: Table,
}

impl ser::Error for Mismatch {
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        Self::new(0, message)
    }
}

impl Writer {
    fn parts(self, variant: Option<&'static str>) -> Result<Parts> {
        Ok(Parts { writer: self, variant, items: Vec::new(), fields: Vec::new() })
    }
}

fn in_variant(variant: Option<&str>, data: Data) -> Data {
    match variant {
        Some(name) => Kind::Table(vec![(name.to_owned(), data)]).into(),
        None => data,
    }
}

macro_rules! plain {
    ($($method:ident($type:ty) $kind:ident,)*) => {$(
        fn $method(self, value: $type) -> Result {
            Ok(Kind::$kind(value.into()).into())
        }
    )*};
}

impl ser::Serializer for Writer {
    type Ok = Data;
    type Error = Mismatch;
    type SerializeSeq = Parts;
    type SerializeTuple = Parts;
    type SerializeTupleStruct = Parts;
    type SerializeTupleVariant = Parts;
    type SerializeMap = Parts;
    type SerializeStruct = Parts;
    type SerializeStructVariant = Parts;

    plain! {
        serialize_bool(bool) Bool, serialize_char(char) Text, serialize_str(&str) Text,
        serialize_i8(i8) Int, serialize_i16(i16) Int, serialize_i32(i32) Int, serialize_i64(i64) Int,
        serialize_u8(u8) Int, serialize_u16(u16) Int, serialize_u32(u32) Int, serialize_u64(u64) Int,
        serialize_i128(i128) Int, serialize_f32(f32) Decimal, serialize_f64(f64) Decimal,
    }

    fn is_human_readable(&self) -> bool {
        !self.exact
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Result {
        Ok(Data::default())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result {
        Ok(Data::default())
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result {
        Ok(Kind::Bool(true).into())
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result {
        Ok(Data::text(variant))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result {
        Ok(in_variant(Some(variant), value.serialize(self)?))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts> {
        self.parts(None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts> {
        self.parts(None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Parts> {
        self.parts(None)
    }

    fn serialize_tuple_variant(self, _: &'static str, _: u32, variant: &'static str, _: usize) -> Result<Parts> {
        self.parts(Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts> {
        self.parts(None)
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Parts> {
        self.parts(None)
    }

    fn serialize_struct_variant(self, _: &'static str, _: u32, variant: &'static str, _: usize) -> Result<Parts> {
        self.parts(Some(variant))
    }
}

macro_rules! compound {
    ($($trait:ident::$method:ident($($name:ident)?) -> $kind:ident($store:ident),)*) => {$(
        impl ser::$trait for Parts {
            type Ok = Data;
            type Error = Mismatch;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Result<()> {
                let value = value.serialize(self.writer)?;
                $(let value = ($name.to_owned(), value);)?
                self.$store.push(value);
                Ok(())
            }

            fn end(self) -> Result {
                Ok(in_variant(self.variant, Kind::$kind(self.$store).into()))
            }
        }
    )*};
}

compound! {
    SerializeSeq::serialize_element() -> List(items),
    SerializeTuple::serialize_element() -> List(items),
    SerializeTupleStruct::serialize_field() -> List(items),
    SerializeTupleVariant::serialize_field() -> List(items),
    SerializeStruct::serialize_field(name) -> Table(fields),
    SerializeStructVariant::serialize_field(name) -> Table(fields),
}

impl ser::SerializeMap for Parts {
    type Ok = Data;
    type Error = Mismatch;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        let name = match key.serialize(self.writer)?.kind {
            Kind::Text(name) => name,
            Kind::Int(number) => number.to_string(),
            _ => return Err(Mismatch::new(0, "a map's keys must be text or whole numbers")),
        };
        self.fields.push((name, Data::default()));
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        if let Some((_, slot)) = self.fields.last_mut() {
            *slot = value.serialize(self.writer)?;
        }
        Ok(())
    }

    fn end(self) -> Result {
        Ok(Kind::Table(self.fields).into())
    }
}
