use super::Menus;

impl Menus {
    /// Each action with the names of its inputs: the player's where there are any, else the default ones.
    pub fn bindings(&self) -> Vec<(String, Vec<String>)> {
        let merged = |(action, inputs): &(String, Vec<String>)| {
            (action.clone(), self.settings.bindings.get(action).unwrap_or(inputs).clone())
        };
        self.default_bindings.iter().map(merged).collect()
    }

    /// Makes `name` the action's input on its kind of device. An action that loses its last input there gets the old
    /// one in exchange, so that none is left out of reach.
    pub(super) fn bind(&mut self, action: usize, name: &str) {
        let alike = |other: &String| is_pad(other) == is_pad(name);
        let mut bindings = self.bindings();
        let freed = bindings[action].1.iter().find(|&old| alike(old) && old != name).cloned();
        for (_, inputs) in &mut bindings {
            let lost = inputs.extract_if(.., |input| input == name).count() > 0;
            if lost && !inputs.iter().any(alike) {
                inputs.extend(freed.clone());
            }
        }
        let inputs = &mut bindings[action].1;
        inputs.retain(|old| !alike(old));
        inputs.insert(if is_pad(name) { inputs.len() } else { 0 }, name.to_owned());
        let changed = bindings.into_iter().zip(&self.default_bindings).filter(|(now, default)| now != *default);
        self.settings.bindings = changed.map(|(now, _)| now).collect();
    }
}

fn is_pad(name: &str) -> bool {
    name.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("pad"))
}
