//! The game's story: conversations, their box, and what joins them to the world.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wobble_content::Result;
use wobble_content::story::Script;
use wobble_core::data::Topic;
use wobble_core::input::{Button, Input};
use wobble_core::logic::{Cause, FUNCTIONS, Signal, Store, Value};
use wobble_core::math::Fixed;
use wobble_core::picture::Shot;
use wobble_core::world::{Id, World};

use super::Game;
use super::replay::Event;
use crate::panels::{Canvas, DialogueBox, DialogueInput, Passage, Reply};
use crate::story::{Host, Line, Story, StorySave};

/// Ticks that a direction is held before it repeats, and between repeats.
const REPEAT: (u32, u32) = (24, 6);

/// The story of a game that has one.
pub(super) struct Talk {
    story: Story,
    /// A hash of the story's state, which changes far less often than it is asked for.
    story_hash: u64,
    stance: Stance,
}

/// The player's side of a conversation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Stance {
    knot: String,
    /// Who began it: `self` and `other` to the story's calls.
    cause: Cause,
    reading: DialogueBox,
    /// The way that the cursor is being pushed, and for how many ticks.
    push: (i32, u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct TalkSave {
    story: StorySave,
    stance: Stance,
}

impl Talk {
    pub fn new(script: Arc<Script>, seed: u64) -> Result<Self> {
        let story = Story::new(script, (seed ^ seed >> 32) as i32)?;
        Ok(Self { story_hash: Id::of(story.save()).0, story, stance: Stance::default() })
    }

    pub fn hash(&self) -> u64 {
        Id::of(&(self.story_hash, &self.stance)).0
    }

    pub fn save(&self) -> TalkSave {
        TalkSave { story: self.story.save().clone(), stance: self.stance.clone() }
    }

    /// What the box shows, during a conversation.
    fn passage(&self) -> Option<Passage<'_>> {
        let line = self.story.line();
        self.story.is_running().then(|| Passage {
            speaker: line.and_then(|line| line.tag("speaker")),
            has_portrait: line.is_some_and(|line| line.tag("portrait").is_some()),
            text: line.map_or("", |line| line.text.trim()),
            choices: self.story.choices(),
        })
    }

    fn portrait(&self) -> Option<&str> {
        self.story.line()?.tag("portrait")
    }
}

/// The world as a story sees it.
struct Stage<'a>(&'a mut World, Cause);

impl Host for Stage<'_> {
    fn get(&self, key: &str) -> Option<Value> {
        self.0.state.store.get(key).cloned()
    }

    fn set(&mut self, key: &str, value: Value) -> std::result::Result<(), String> {
        // Ink does not tell true and false from 1 and 0, and the store does.
        let value = match (self.0.state.store.get(key), value) {
            (Some(Value::Bool(_)), Value::Int(number @ (0 | 1))) => Value::Bool(number == 1),
            (Some(Value::Int(_) | Value::Number(_)), Value::Bool(truth)) => Value::Int(truth.into()),
            (_, value) => value,
        };
        self.0.set(key, value)
    }

    fn provides(&self, name: &str) -> bool {
        callable(self.0.library().registry.action_names()).any(|known| known == name)
    }

    fn call(&mut self, name: &str, arguments: &[Value]) -> std::result::Result<Value, String> {
        self.0.call(name, arguments, self.1)
    }
}

/// What a story can declare `EXTERNAL`, in a game with these actions.
pub(super) fn callable(actions: impl Iterator<Item = &'static str>) -> impl Iterator<Item = &'static str> {
    actions.chain(FUNCTIONS.iter().map(|function| function.0)).chain(["get", "set"])
}

impl Game {
    /// What the dialogue box shows, during a conversation.
    pub fn dialogue(&self) -> Option<Passage<'_>> {
        self.talk.as_ref()?.passage()
    }

    /// Marks the choice under a pixel of the last picture, and says whether there is one. Call it when the pointer
    /// moves or clicks; [`Button::Use`] then takes the choice.
    pub fn point_at(&mut self, pixel: [u32; 2]) -> bool {
        let under = |talk: &Talk| talk.stance.reading.choice_at(&talk.passage()?, self.size, pixel);
        self.talk.as_ref().and_then(under).map(|choice| self.mark_choice(choice)).is_some()
    }

    /// Moves the mark among the choices by `rows`, downward, as a mouse's wheel does.
    pub fn scroll_choices(&mut self, rows: i32) {
        if let Some(talk) = self.talk.as_ref().filter(|talk| !talk.story.choices().is_empty()) {
            let row = talk.stance.reading.cursor().saturating_add_signed(rows as isize);
            self.mark_choice(row.min(talk.story.choices().len() - 1));
        }
    }

    pub(super) fn mark_choice(&mut self, choice: usize) {
        if let Some(talk) = self.talk.as_mut().filter(|talk| talk.stance.reading.cursor() != choice) {
            talk.stance.reading.mark(talk.story.choices(), choice);
            self.record_event(|| Event::Mark(choice as u32));
        }
    }

    /// Takes up the story as the project now has it, from a save or from its beginning. After an edit, a conversation
    /// that no longer fits starts again.
    pub(super) fn resume_story(&mut self, save: Option<&TalkSave>) {
        let talk = self.project.script.clone().map(|script| Talk::new(script, self.project.manifest.seed));
        self.talk = talk.transpose().unwrap_or_else(|error| {
            self.note(error);
            None
        });
        self.world.state.in_dialogue = false;
        let Some(talk) = &mut self.talk else { return };
        let mut own = Store::default();
        for (key, value) in talk.story.keys() {
            if self.project.manifest.keys.get(key).is_none() {
                drop(own.set(key, value));
            }
        }
        self.world.state.store.declare(&own);
        let Some(save) = save else { return };
        talk.stance = save.stance.clone();
        let restored = talk.story.restore(&save.story, &mut Stage(&mut self.world, save.stance.cause));
        if restored != Ok(true) {
            talk.stance.reading = DialogueBox::default();
        }
        restored.err().into_iter().for_each(|error| self.note(error));
        self.follow_story(save.story.is_running());
    }

    pub(super) fn start_story(&mut self, knot: &str, cause: Cause) -> std::result::Result<(), String> {
        let talk = self.talk.as_mut().ok_or("the game has no story; name an Ink file as `story` in game.toml")?;
        talk.stance = Stance { knot: knot.to_owned(), cause, ..Stance::default() };
        self.tell(|story, host| story.start(knot, host));
        Ok(())
    }

    /// One tick of the box. `confirm` is whether [`Button::Use`] has just gone down.
    pub(super) fn read_on(&mut self, input: Input, confirm: bool) {
        let Some(talk) = &mut self.talk else { return };
        let forward = input.walk()[1] + Fixed::int(input.held.has(Button::LookUp).into())
            - Fixed::int(input.held.has(Button::LookDown).into());
        let way = i32::from(forward < -Fixed::HALF) - i32::from(forward > Fixed::HALF);
        let held = if way == talk.stance.push.0 { talk.stance.push.1.saturating_add(1) } else { 0 };
        // A player who walks into a conversation is still pushing, and does not mean the cursor.
        let repeats = held >= REPEAT.0 && held.is_multiple_of(REPEAT.1) && held < u32::MAX;
        let fresh = talk.stance.reading == DialogueBox::default();
        let step = if held == 0 || repeats { way } else { 0 };
        let mut reading = talk.stance.reading;
        let Some(reply) = talk.passage().map(|passage| reading.tick(&passage, DialogueInput { confirm, step })) else {
            return;
        };
        (talk.stance.reading, talk.stance.push) = (reading, (way, if fresh { u32::MAX } else { held }));
        reply.into_iter().for_each(|reply| self.reply(reply));
    }

    /// The console's `choose`: a choice by its number, or with none, the next line.
    pub(super) fn choose(&mut self, number: &str) -> std::result::Result<(), String> {
        let count = self.dialogue().ok_or("there is no dialogue")?.choices.len();
        match (number.parse::<usize>(), count) {
            (_, 0) if number.is_empty() => self.reply(Reply::Next),
            (_, 0) => return Err("there are no choices yet; `choose` alone goes on".to_owned()),
            (Ok(number), _) if (1..=count).contains(&number) => self.reply(Reply::Choose(number - 1)),
            _ => return Err(format!("give a number from 1 to {count}")),
        }
        Ok(())
    }

    fn reply(&mut self, reply: Reply) {
        self.tell(|story, host| match reply {
            Reply::Next => story.advance(host),
            Reply::Choose(choice) => story.choose(choice, host),
        });
    }

    /// Takes one step of the story, and shows and plays what comes of it.
    fn tell(&mut self, step: impl FnOnce(&mut Story, &mut dyn Host) -> Result<Vec<Line>>) {
        let Some(talk) = &mut self.talk else { return };
        let told = step(&mut talk.story, &mut Stage(&mut self.world, talk.stance.cause));
        let is_new = told.iter().flatten().any(|line| !line.text.trim().is_empty());
        // Choices that follow no new line appear under the old one, which need not be read again.
        talk.stance.reading =
            talk.passage().filter(|_| !is_new).map(|old| DialogueBox::finished(&old)).unwrap_or_default();
        self.story_steps += 1;
        match told {
            Ok(lines) => lines.iter().filter_map(|line| line.tag("sound")).for_each(|name| self.speak(name)),
            Err(error) => self.note(error),
        }
        self.follow_story(true);
    }

    /// Breaks off any conversation without a signal, as the end of the game does.
    pub(super) fn stop_story(&mut self) {
        self.talk.iter_mut().for_each(|talk| talk.story.stop());
        self.follow_story(false);
    }

    /// Brings the world in line with the story. A conversation that `was_running` and is over raises `story_end`.
    fn follow_story(&mut self, was_running: bool) {
        let Some(talk) = &mut self.talk else { return };
        talk.story_hash = Id::of(talk.story.save()).0;
        self.world.state.in_dialogue = talk.story.is_running();
        if let Some(portrait) = talk.portrait().map(str::to_owned) {
            self.load_named(vec![(Topic::Sheet, portrait)]);
        } else if !talk.story.is_running() {
            let Stance { knot, cause, .. } = std::mem::take(&mut talk.stance);
            if was_running {
                self.world.signal(Signal {
                    target: cause.this,
                    other: cause.other,
                    ..Signal::named("story_end").about(knot)
                });
            }
        }
    }

    /// The conversation as the console prints it.
    pub(super) fn dialogue_lines(&self) -> Vec<String> {
        let Some(passage) = self.dialogue() else { return Vec::new() };
        let words = passage.speaker.map_or(passage.text.to_owned(), |speaker| format!("{speaker}: {}", passage.text));
        let choices = passage.choices.iter().zip(1..).map(|(choice, number)| format!("{number}: {choice}"));
        [words].into_iter().filter(|words| !words.is_empty()).chain(choices).collect()
    }

    /// Draws the box, if there is a conversation. A sheet shows its first frame as a portrait.
    pub(super) fn show_dialogue(&mut self, shot: &mut Shot) {
        let Some((talk, passage)) = self.talk.as_ref().and_then(|talk| Some((talk, talk.passage()?))) else { return };
        let portrait = talk.portrait().and_then(|name| self.scenery.kit.picture(name));
        talk.stance.reading.draw(&mut Canvas::new(&mut self.font, &mut self.assets, shot), &passage, portrait);
    }
}
