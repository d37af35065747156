//! Makes a compiled story show each text that it joins to whoever runs it.
//!
//! The runtime sets no limit on a text's length, so a loop that doubles one would use up the memory in a few hundred
//! instructions. Its only way to let a host in between instructions is an `EXTERNAL` call.

use std::collections::HashMap;

use brink_format::{DefinitionId, DefinitionTag, ExternalFnDef, NameId, Opcode, StoryData};

/// The function that gets each sum and each text with values in it, and must give it back. No story can spell its name.
pub const MEASURE: &str = "(measure)";

/// Adds the calls of [`MEASURE`]. `None` if the bytecode cannot take them.
pub(super) fn add_calls(data: &mut StoryData) -> Option<()> {
    let (id, name) = (DefinitionId::new(DefinitionTag::ExternalFn, 1), NameId(data.name_table.len().try_into().ok()?));
    data.name_table.push(MEASURE.to_owned());
    data.externals.push(ExternalFnDef { id, name, arg_count: 1, fallback: None });
    let mut call = Vec::new();
    Opcode::CallExternal(id, 1).encode(&mut call);

    let mut all_calls = HashMap::new();
    for (index, container) in data.containers.iter_mut().enumerate() {
        let (mut instructions, mut end) = (Vec::new(), 0);
        while end < container.bytecode.len() {
            let instruction = Opcode::decode(&container.bytecode, &mut end).ok()?;
            instructions.push((instruction, end));
        }
        let after = instructions.iter().filter(|(instruction, _)| joins(instruction)).map(|(_, end)| *end).collect();
        let calls = Calls { after, length: call.len() };
        container.bytecode.clear();
        for (mut instruction, end) in instructions {
            if let Some(distance) = jump(&mut instruction) {
                *distance = calls.moved(end.checked_add_signed(*distance as isize)?) as i32 - calls.moved(end) as i32;
            }
            instruction.encode(&mut container.bytecode);
            if joins(&instruction) {
                container.bytecode.extend_from_slice(&call);
            }
        }
        let places = data.debug_info.as_mut().and_then(|info| info.containers.get_mut(index));
        for entry in places.into_iter().flat_map(|table| &mut table.entries) {
            entry.bytecode_offset = calls.moved(entry.bytecode_offset as usize) as u32;
        }
        all_calls.insert(container.id, calls);
    }
    for address in &mut data.addresses {
        address.byte_offset = all_calls.get(&address.container_id)?.moved(address.byte_offset as usize) as u32;
    }
    Some(())
}

/// The calls that go into one container's bytecode.
struct Calls {
    /// The old offset of each, in order.
    after: Vec<usize>,
    /// The bytes of one.
    length: usize,
}

impl Calls {
    /// Where the instruction that was at `offset` is now.
    fn moved(&self, offset: usize) -> usize {
        offset + self.length * self.after.partition_point(|&at| at <= offset)
    }
}

fn joins(instruction: &Opcode) -> bool {
    matches!(instruction, Opcode::Add | Opcode::EndStringEval)
}

/// How far past its own end an instruction jumps, if it does.
fn jump(instruction: &mut Opcode) -> Option<&mut i32> {
    match instruction {
        Opcode::Jump(distance)
        | Opcode::JumpIfFalse(distance)
        | Opcode::SequenceBranch(distance)
        | Opcode::CoalesceSome(distance)
        | Opcode::BinaryJumpIfFalse(_, distance)
        | Opcode::BinaryImmJumpIfFalse(_, _, distance)
        | Opcode::GetTempBinaryImmJumpIfFalse(_, _, _, distance)
        | Opcode::DuplicateBinaryImmJumpIfFalse(_, _, distance) => Some(distance),
        _ => None,
    }
}
