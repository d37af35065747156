//! What rules, stories and the console can read and set.

use super::{Stats, World};
use crate::data::{Data, Kind};
use crate::logic::{Action, Cause, Expr, FUNCTIONS, Scope, Signal, Value, call_function, split_path};
use crate::math::Fixed;
use crate::names;

/// The world as one script sees it.
pub(super) struct View<'a>(pub &'a mut World, pub Cause);

impl World {
    /// The value of an expression.
    pub fn evaluate(&mut self, expr: &Expr, cause: Cause) -> Result<Value, String> {
        expr.evaluate(&mut View(self, cause))
    }

    /// The value of a key (0 if it was never set), of `entity.stat`, `entity.x` or `entity.component.field`.
    pub fn read(&self, path: &str, cause: Cause) -> Result<Value, String> {
        let Some((target, rest)) = split_path(path) else {
            return Ok(self.state.store.get(path).cloned().unwrap_or(Value::Int(0)));
        };
        let entity = self.target(target, cause)?;
        let Some((component, fields)) = rest.split_once('.') else {
            return Ok(match ["x", "y", "z"].iter().position(|axis| *axis == rest) {
                Some(axis) => Value::Number(self.position(entity)[axis]),
                None => self.get::<Stats>(entity).and_then(|stats| stats.0.get(rest).cloned()).unwrap_or(Value::Int(0)),
            });
        };
        let whole = self.component(entity, component)?.ok_or_else(|| format!("`{target}` has no `{component}`"))?;
        let data = fields.split('.').try_fold(&whole, |data, field| {
            data.get(field).ok_or_else(|| names::unknown("field", field, data.fields().iter().map(|(name, _)| &**name)))
        })?;
        let other = || Value::Text(if data.kind == Kind::Null { String::new() } else { data.to_string() });
        Ok(Value::from_data(data).unwrap_or_else(other))
    }

    /// Sets a key, and raises `changed` if that changed it.
    pub fn set(&mut self, key: &str, value: Value) -> Result<(), String> {
        if self.state.store.set(key, value)? {
            self.signal(Signal::named("changed").about(key));
        }
        Ok(())
    }

    /// Sets a key, `entity.stat` or `entity.component.field`, of every entity with that name or tag.
    pub fn write(&mut self, path: &str, value: Value, cause: Cause) -> Result<(), String> {
        let Some((target, rest)) = split_path(path) else { return self.set(path, value) };
        if ["x", "y", "z"].contains(&rest) {
            return Err(format!("`{path}` can only be read; use `move` or `teleport`"));
        }
        let (component, path) = rest.split_once('.').unwrap_or(("stats", rest));
        let mut fields = Data::default();
        *path.split('.').take(16).fold(&mut fields, Data::field) = value.to_data();
        self.targets(target, cause)?.into_iter().try_for_each(|entity| self.change(entity, component, &fields, 0))
    }

    /// Calls a function or an action with values in order, as a story does. `get` and `set` take a key or a path.
    /// An action gives true.
    pub fn call(&mut self, name: &str, values: &[Value], cause: Cause) -> Result<Value, String> {
        match (name, values) {
            ("get", [path]) => return self.read(&path.to_string(), cause),
            ("set", [path, value]) => self.write(&path.to_string(), value.clone(), cause)?,
            _ if FUNCTIONS.iter().any(|function| function.0 == name) => {
                return call_function(name, values, &mut View(self, cause));
            }
            _ => {
                let fields = values.iter().enumerate().map(|(place, value)| (place.to_string(), value.to_data()));
                let arguments = Kind::Table(fields.collect()).into();
                self.act(Action { name: name.to_owned(), arguments, cause, file: "".into() })?;
            }
        }
        Ok(Value::Bool(true))
    }
}

impl Scope for View<'_> {
    fn read(&mut self, path: &str) -> Result<Value, String> {
        self.0.read(path, self.1)
    }

    fn function(&mut self, name: &str, arguments: &[Value]) -> Result<Value, String> {
        let Self(world, cause) = self;
        let all = |name: &Value| world.targets(&name.to_string(), *cause);
        let place = |name: &Value| world.target(&name.to_string(), *cause).map(|entity| world.position(entity));
        Ok(match (name, arguments) {
            ("has", [item]) => Value::Bool(world.state.inventory.count(&item.to_string()) > 0),
            ("count", [item]) => Value::Int(world.state.inventory.count(&item.to_string()).min(i32::MAX as u32) as i32),
            ("exists", [name]) => {
                Value::Bool(world.meant(&name.to_string(), *cause).is_some_and(|mut all| all.next().is_some()))
            }
            ("visible", [name]) => Value::Bool(all(name)?.into_iter().any(|entity| !world.is_hidden(entity))),
            ("distance", [a, b]) => Value::Number((place(a)? - place(b)?).length()),
            ("same", [a, b]) => {
                let others = all(b)?;
                Value::Bool(all(a)?.iter().any(|entity| others.contains(entity)))
            }
            ("chance", [share]) => Value::Bool(Fixed::from_bits(world.state.rng.int(0..=0xffff)) < share.number()?),
            ("random", [Value::Int(low), Value::Int(high)]) => Value::Int(world.state.rng.int(*low..=*high)),
            ("random", [low, high]) => Value::Number(world.state.rng.between(low.number()?, high.number()?)),
            _ => return Err(format!("`{name}` cannot be called with {} values", arguments.len())),
        })
    }
}
