//! Boards that take turns in one engine. This serves for any rule, edges and engine.

use super::member::{Course, Member};
use crate::engine::Backend;
use crate::error::Result;
use crate::space::{Arena, Dense};

pub fn step<T: Dense>(
    backend: &Backend,
    arena: &Arena,
    members: &mut [Member<T>],
    course: Course,
) -> Result<()> {
    let mut engine = backend.engine(arena.clone())?;
    for member in members {
        engine.write(0, 0, &member.cells(arena)?)?;
        engine.set_generation(0);
        for (index, stop) in course.stops().enumerate() {
            course.advance(&mut *engine, stop)?;
            let cells = engine.read(arena.size.region())?;
            cells.states_of(arena.rule.kind())?.to_dense(member.frame(index));
        }
    }
    Ok(())
}
