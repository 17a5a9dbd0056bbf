//! A serde deserializer for what `JSON.parse` returns, written to compile to little code.
//!
//! Its error has no message, and it hands a struct its fields in order, so the code that matches their names
//! is left out. As sent, the wasm is about 25 KB smaller than with `serde_json`.
//!
//! It reads what `serde_json` writes, but refuses two things: an integer beyond 2^53, which JavaScript has
//! rounded by then, and a struct with a `#[serde(alias)]` field.
//!
//! A field that is renamed to `..` is read from the object that holds it. `#[serde(flatten)]` does the same, but
//! adds over 3 KB as sent.

use std::fmt::Display;

use js_sys::{Array, JSON, Number, Object, Reflect};
use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};
use wasm_bindgen::{JsCast, JsValue};

#[derive(Debug, thiserror::Error)]
#[error("the JSON is not of the expected type")]
pub struct Mismatch;

impl de::Error for Mismatch {
    fn custom<T: Display>(_message: T) -> Self {
        Self
    }
}

type Result<T> = std::result::Result<T, Mismatch>;

/// One JSON value. A missing one is `undefined`.
pub struct Parsed(JsValue);

impl Parsed {
    pub fn from_text(text: &str) -> Option<Self> {
        JSON::parse(text).ok().map(Self)
    }

    fn integer(self) -> Result<i64> {
        let number = self.0.as_f64().filter(|_| Number::is_safe_integer(&self.0));
        number.map(|number| number as i64).ok_or(Mismatch)
    }

    fn string(self) -> Result<String> {
        self.0.as_string().ok_or(Mismatch)
    }

    fn object(self) -> Result<Object> {
        if self.0.is_object() && !self.0.is_array() { Ok(self.0.unchecked_into()) } else { Err(Mismatch) }
    }

    fn items(self) -> Result<Items> {
        let array: Array = self.0.dyn_into().map_err(|_| Mismatch)?;
        Ok(Items { array, taken: 0 })
    }

    fn entries(self) -> Result<Entries> {
        let object = self.object()?;
        let keys = Self(Object::keys(&object).into()).items()?;
        Ok(Entries { keys, values: Self(Object::values(&object).into()).items()? })
    }

    /// An enum's variant is written as its name, or as an object with that one key.
    fn variant(self) -> Result<Variant> {
        if self.0.is_string() {
            return Ok(Variant { name: self, content: Self(JsValue::UNDEFINED) });
        }
        let Entries { mut keys, mut values } = self.entries()?;
        Ok(Variant { name: keys.next().ok_or(Mismatch)?, content: values.next().ok_or(Mismatch)? })
    }
}

/// Defines each of the methods as a call of `$target`.
macro_rules! forward {
    ($($method:ident)* => $target:ident) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            self.$target(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Parsed {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match &self.0 {
            value if value.is_null_or_undefined() => visitor.visit_unit(),
            value if value.is_string() => self.deserialize_string(visitor),
            value if value.is_array() => self.deserialize_seq(visitor),
            value if value.is_object() => self.deserialize_map(visitor),
            value if value.as_bool().is_some() => self.deserialize_bool(visitor),
            value if Number::is_safe_integer(value) => self.deserialize_i64(visitor),
            _ => self.deserialize_f64(visitor),
        }
    }

    forward!(deserialize_i8 deserialize_i16 deserialize_i32 => deserialize_i64);
    forward!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 => deserialize_i64);
    forward!(deserialize_f32 => deserialize_f64);
    forward!(deserialize_char deserialize_str deserialize_identifier => deserialize_string);
    forward!(deserialize_bytes deserialize_byte_buf deserialize_unit => deserialize_any);

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_bool(self.0.as_bool().ok_or(Mismatch)?)
    }

    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_i64(self.integer()?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_f64(self.0.as_f64().ok_or(Mismatch)?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_string(self.string()?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.0.is_null_or_undefined() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(self.items()?)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_map(self.entries()?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let mut fields = Fields { object: self.object()?, names };
        let value = visitor.visit_seq(&mut fields)?;
        // An alias is one more name in the list, which would give each later field the wrong value.
        if fields.names.is_empty() { Ok(value) } else { Err(Mismatch) }
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        visitor.visit_enum(self.variant()?)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }
}

/// The items of an array.
struct Items {
    array: Array,
    taken: u32,
}

impl Items {
    fn next(&mut self) -> Option<Parsed> {
        let item = self.array.get(self.taken);
        self.taken += 1;
        (!item.is_undefined()).then_some(Parsed(item))
    }
}

impl<'de> SeqAccess<'de> for Items {
    type Error = Mismatch;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.next().map(|item| seed.deserialize(item)).transpose()
    }
}

/// The values of an object, in the order of a struct's fields.
struct Fields {
    object: Object,
    names: &'static [&'static str],
}

impl Fields {
    fn next(&mut self) -> Parsed {
        let name = self.names.split_off_first().copied().unwrap_or_default();
        if name == ".." {
            return Parsed(self.object.clone().into());
        }
        Parsed(Reflect::get(&self.object, &name.into()).unwrap_or_default())
    }
}

impl<'de> SeqAccess<'de> for Fields {
    type Error = Mismatch;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let field = self.next();
        let is_missing = field.0.is_undefined();
        match seed.deserialize(field) {
            Ok(value) => Ok(Some(value)),
            // The struct then takes the field's default, or fails if there is none.
            Err(_) if is_missing => Ok(None),
            Err(error) => Err(error),
        }
    }
}

/// The keys and values of an object.
struct Entries {
    keys: Items,
    values: Items,
}

impl<'de> MapAccess<'de> for Entries {
    type Error = Mismatch;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.keys.next_element_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.values.next_element_seed(seed)?.ok_or(Mismatch)
    }
}

struct Variant {
    name: Parsed,
    content: Parsed,
}

impl<'de> EnumAccess<'de> for Variant {
    type Error = Mismatch;
    type Variant = Parsed;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Parsed)> {
        Ok((seed.deserialize(self.name)?, self.content))
    }
}

impl<'de> VariantAccess<'de> for Parsed {
    type Error = Mismatch;

    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, names: &'static [&'static str], visitor: V) -> Result<V::Value> {
        self.deserialize_struct("", names, visitor)
    }
}
