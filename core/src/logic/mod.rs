//! The language of rules: a typed [`Store`], [`Signal`]s, [`Expr`]essions, and scripts whose [`Action`]s are only data.
//!
//! It knows nothing of what an action does. The [`World`](crate::world::World) runs the rules, and hands each action to
//! whichever subsystem declared it.

mod cursor;
mod expr;
mod rule;
mod script;
mod store;
mod value;

pub use expr::{Expr, FUNCTIONS, Scope};
pub(crate) use expr::{call_function, split_path};
pub use rule::{Action, Cause, Rule, Signal};
pub use script::{Argument, Step, Wait, parse_script};
pub use store::{Inventory, Store};
pub use value::{Operator, Value};
