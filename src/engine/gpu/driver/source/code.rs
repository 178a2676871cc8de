//! WGSL statements in the making, for a loop and for what goes before it.

use std::collections::HashMap;

/// The name of a WGSL value.
pub type Value = String;

#[derive(Default)]
pub struct Code {
    pub before_loop: String,
    pub body: String,
    names: usize,
    /// The value of each expression that has been [shared](Self::shared).
    known: HashMap<String, Value>,
    /// For each value that is carried round the loop, what it was in the round before.
    delayed: HashMap<Value, Value>,
}

impl Code {
    fn name(&mut self) -> Value {
        self.names += 1;
        format!("v{}", self.names)
    }

    pub fn define(&mut self, expression: String) -> Value {
        let name = self.name();
        self.body += &format!("let {name} = {expression};\n");
        name
    }

    /// As [`define`](Self::define), but only once. `expression` must name no variable.
    pub fn shared(&mut self, expression: String) -> Value {
        if let Some(known) = self.known.get(&expression) {
            return known.clone();
        }
        let name = self.define(expression.clone());
        self.known.insert(expression, name.clone());
        name
    }

    /// An operation whose operands may be exchanged.
    pub fn either_way(&mut self, a: &str, operator: &str, b: &str) -> Value {
        self.shared(format!("{} {operator} {}", a.min(b), a.max(b)))
    }

    /// A variable that has the value `first` before the loop.
    pub fn variable(&mut self, first: &str) -> Value {
        let name = self.name();
        self.before_loop += &format!("var {name} = {first};\n");
        name
    }

    /// What `value` was in the round before.
    pub fn delay(&mut self, value: &str) -> Value {
        if let Some(earlier) = self.delayed.get(value) {
            return earlier.clone();
        }
        let variable = self.variable("0u");
        let earlier = self.define(variable.clone());
        self.body += &format!("{variable} = {value};\n");
        self.delayed.insert(value.into(), earlier.clone());
        earlier
    }

    pub fn move_before_loop(&mut self) {
        self.before_loop += &std::mem::take(&mut self.body);
    }

    /// Opens a brace. Nothing is shared from before, as that may have been in another block.
    pub fn begin_block(&mut self) {
        self.known.clear();
        self.body += "{\n";
    }
}
