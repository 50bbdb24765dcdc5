//! The sections `jumps` and `what_if`.

use super::field::{Field, Number};
use super::recorder::{Recorder, decided, values_of};
use super::study::GameStudy;
use crate::analysis::{Change, WhatIf};
use crate::error::Result;
use crate::figure::Figure;
use crate::planner::Meter;
use crate::planner::routes::Effort;

pub struct JumpRow {
    pub from: u32,
    pub to: u32,
    pub taken: Field<Number>,
    pub mean_without: Field<Number>,
}

pub(super) fn jumps(recorder: &mut Recorder, study: &GameStudy) -> Result<Vec<JumpRow>> {
    let what_if = study.what_if();
    let jumps = study.game().board().jumps();
    let count = jumps.len();
    let times = what_if.times_taken(&Meter::new(&study.request.budget, WhatIf::TAKEN));
    let times = times.map(|times| values_of(&times));
    let taken = recorder.list("jumps/taken", WhatIf::TAKEN, times)?.or_refused(count);
    let places = study.request.places;
    let means_without = recorder
        .list_by(
            "jumps/mean_without",
            WhatIf::WITHOUT_EACH_JUMP,
            count,
            |meter| what_if.ask_without_each_jump(meter, Figure::exact_within),
            |meter| {
                what_if.ask_without_each_jump(meter, |mean, meter| decided(mean, places, meter))
            },
        )?
        .or_refused(count);

    let mut rows = Vec::new();
    for (((from, to), taken), mean_without) in jumps.zip(taken).zip(means_without) {
        rows.push(JumpRow { from, to, taken, mean_without });
    }
    Ok(rows)
}

/// Each is undefined if there is no candidate.
pub struct BestChanges {
    pub best_die: Field<NewDie>,
    pub worst_ladder: Field<NewJump>,
    pub best_snake: Field<NewJump>,
    pub head_start: Field<HeadStart>,
}

pub struct NewDie {
    pub sides: u32,
    pub mean: Number,
}

pub struct NewJump {
    pub from: u32,
    pub to: u32,
    pub mean: Number,
}

pub struct HeadStart {
    pub square: u32,
    pub first_wins: Number,
}

pub(super) fn best_changes(recorder: &mut Recorder, what_if: &WhatIf) -> Result<BestChanges> {
    let best_die = best(recorder, "what_if/best_die", what_if.best_die())?;
    let worst_ladder = best(recorder, "what_if/worst_ladder", what_if.worst_ladder())?;
    let best_snake = best(recorder, "what_if/best_snake", what_if.best_snake())?;
    let fairest = head_start(recorder, what_if);
    let head_start = best(recorder, "what_if/head_start", fairest)?;

    let new_jump = |change: Change| {
        let mean = change.mean.expect("only a jump with a finite mean is chosen");
        NewJump { from: change.from, to: change.to, mean: recorder.exact(mean) }
    };
    Ok(BestChanges {
        best_die: best_die.map(|(sides, mean)| NewDie { sides, mean: recorder.exact(mean) }),
        worst_ladder: worst_ladder.map(new_jump),
        best_snake: best_snake.map(new_jump),
        head_start,
    })
}

fn best<T>(recorder: &mut Recorder, path: &str, candidate: Result<Option<T>>) -> Result<Field<T>> {
    Ok(recorder.field(path, candidate)?.and_then(Field::or_undefined))
}

fn head_start(recorder: &Recorder, what_if: &WhatIf) -> Result<Option<HeadStart>> {
    let Some((square, chance)) = what_if.head_start()? else { return Ok(None) };
    Ok(Some(HeadStart { square, first_wins: recorder.number(&chance, Effort::AboutASecond)? }))
}
