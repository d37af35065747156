//! Running a script, step by step, until it ends or has to wait.

use super::scope::View;
use super::waiting::Sequence;
use super::{World, ticks};
use crate::data::{Data, Kind};
use crate::logic::{Action, Cause, Step, Wait};

/// The most scripts that may wait at once.
const MAX_WAITING: usize = 100_000;

enum Flow {
    Done,
    Stopped,
    Waiting(Vec<Step>),
}

impl World {
    /// Carries out an action, or puts it into the outbox.
    pub fn act(&mut self, action: Action) -> Result<(), String> {
        let library = self.library.clone();
        match &library.registry.action_type(&action.name)?.handler {
            Some(handler) => handler(self, &action).map_err(|message| format!("{}: {message}", action.name)),
            None => {
                library
                    .registry
                    .check_action(&action.name, &action.arguments, &mut Vec::new())
                    .map_err(|e| e.message)?;
                self.outbox.push(action);
                Ok(())
            }
        }
    }

    /// Starts a script that belongs to no rule, as the console does.
    pub fn run_script(&mut self, steps: &[Step], cause: Cause) {
        self.start(steps, Sequence { cause, ..Sequence::default() });
    }

    /// Goes on with the scripts whose time is up or whose condition holds.
    pub(super) fn resume_scripts(&mut self) {
        let mut waiting = std::mem::take(&mut self.waiting);
        let ready = waiting.take_due(|condition, line, sequence| {
            self.evaluate(condition, sequence.cause).map(|value| value.is_true()).unwrap_or_else(|message| {
                self.report(&sequence.file, line, message);
                true
            })
        });
        self.waiting = waiting;
        self.resume(ready);
    }

    /// Runs what follows the wait in each of the scripts that are `ready`.
    pub(super) fn resume(&mut self, ready: Vec<Sequence>) {
        for mut sequence in ready {
            let steps = std::mem::take(&mut sequence.steps);
            self.start(steps.get(1..).unwrap_or_default(), sequence);
        }
    }

    pub(super) fn start(&mut self, steps: &[Step], mut sequence: Sequence) {
        match self.run(steps, &mut sequence) {
            Flow::Waiting(steps) if self.waiting.len() >= MAX_WAITING => {
                self.report(&sequence.file, steps[0].line(), format!("more than {MAX_WAITING} scripts are waiting"));
            }
            Flow::Waiting(steps) => self.waiting.hold(Sequence { steps, ..sequence }),
            Flow::Done | Flow::Stopped => {}
        }
    }

    /// A step that fails is reported and passed over, so that a script which locked the input still unlocks it.
    fn run(&mut self, steps: &[Step], sequence: &mut Sequence) -> Flow {
        for (index, step) in steps.iter().enumerate() {
            match self.run_step(step, sequence) {
                Ok(Flow::Done) => {}
                Ok(Flow::Stopped) => return Flow::Stopped,
                Ok(Flow::Waiting(rest)) => return Flow::Waiting([&rest, &steps[index + 1..]].concat()),
                Err(message) => self.report(&sequence.file, step.line(), message),
            }
        }
        Flow::Done
    }

    fn run_step(&mut self, step: &Step, sequence: &mut Sequence) -> Result<Flow, String> {
        let cause = sequence.cause;
        match step {
            Step::Stop => return Ok(Flow::Stopped),
            Step::Act { name, arguments, line } => {
                let mut view = View(self, cause);
                let fields = arguments.iter().map(|(key, value)| Ok((key.clone(), value.evaluate(&mut view)?)));
                let arguments = Data::at(*line, Kind::Table(fields.collect::<Result<_, String>>()?));
                sequence.travels |= name == "change_scene";
                self.act(Action { name: name.clone(), arguments, cause, file: sequence.file.clone() })?;
            }
            Step::Set { path, operator, value, .. } => {
                let mut value = self.evaluate(value, cause)?;
                if let Some(operator) = operator {
                    value = self.read(path, cause)?.apply(*operator, &value)?;
                }
                self.write(path, value, cause)?;
            }
            Step::If { branches, otherwise, .. } => {
                for (condition, steps) in branches {
                    if self.evaluate(condition, cause)?.is_true() {
                        return Ok(self.run(steps, sequence));
                    }
                }
                return Ok(self.run(otherwise, sequence));
            }
            Step::Wait { until, line } => {
                let until = match until {
                    Wait::Seconds(seconds) => Wait::Ticks(ticks(self.evaluate(seconds, cause)?.number()?)),
                    Wait::Condition(condition) if self.evaluate(condition, cause)?.is_true() => return Ok(Flow::Done),
                    _ => until.clone(),
                };
                return Ok(Flow::Waiting(vec![Step::Wait { until, line: *line }]));
            }
        }
        Ok(Flow::Done)
    }
}
