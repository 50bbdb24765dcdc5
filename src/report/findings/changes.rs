//! The sections `jumps` and `what_if`.

use super::field::{Field, Number};
use super::recorder::{Column, ONE_SECOND, Recorder, values_of};
use super::study::GameStudy;
use crate::analysis::{Change, FairStart};
use crate::budget::Work;
use crate::error::{Error, Result};
use crate::figure::Figure;

pub struct JumpRow {
    pub from: u32,
    pub to: u32,
    pub taken: Field<Number>,
    pub mean_without: Field<Number>,
    /// What its removal adds to the mean. It is undefined if the present mean is infinite.
    pub change: Field<Number>,
}

pub(super) fn jumps(recorder: &mut Recorder, study: &GameStudy) -> Result<Vec<JumpRow>> {
    let what_if = study.what_if();
    let jumps = study.game().board().jumps();
    let count = jumps.len();
    let times = what_if.taken().map(|times| values_of(&times));
    let taken = recorder.list("jumps/taken", ONE_SECOND, times)?.or_refused(count);

    let means: Result<Column> = what_if
        .with_budget(&study.request.for_each_row())
        .without_each_jump()
        .map(|changes| changes.into_iter().map(|change| change.mean).collect());
    let means_without =
        recorder.list("jumps/mean_without", ONE_SECOND, means.clone())?.or_refused(count);
    let changes = match (study.length()?.mean(), means) {
        (Err(Error::MayNeverEnd { .. }), _) => vec![Field::Undefined; count],
        (_, Err(_)) => vec![Field::Refused; count],
        (present, Ok(means)) => {
            let less =
                |present: Figure| means.into_iter().map(|mean| Some(mean? - &present)).collect();
            // These fractions would only repeat those of the means, at twice the length.
            recorder.list("jumps/change", Work::NONE, present.map(less))?.or_refused(count)
        }
    };

    let mut rows = Vec::new();
    for ((((from, to), taken), mean_without), change) in
        jumps.zip(taken).zip(means_without).zip(changes)
    {
        rows.push(JumpRow { from, to, taken, mean_without, change });
    }
    Ok(rows)
}

/// Each change is undefined if there is no candidate.
pub struct BestChanges {
    /// The mean with no change.
    pub mean: Field<Number>,
    pub best_die: Field<NewDie>,
    pub worst_ladder: Field<NewJump>,
    pub best_snake: Field<NewJump>,
    pub head_start: Field<HeadStart>,
    /// It is there only for more than two players.
    pub fair_start: Option<Field<EvenStart>>,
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

pub struct EvenStart {
    pub squares: Vec<u32>,
    pub wins: Vec<Field<Number>>,
    pub is_exhaustive: bool,
}

fn fair_start(recorder: &mut Recorder, study: &GameStudy) -> Result<Field<EvenStart>> {
    const PATH: &str = "what_if/fair_start";
    let found = recorder
        .field(PATH, study.what_if().fair_start(study.request.players))?
        .and_then(Field::or_undefined);
    let Some(FairStart { squares, wins, is_exhaustive }) = found.value().cloned() else {
        return Ok(found.and_then(|_| Field::Undefined));
    };
    let wins = recorder.list(PATH, Work::NONE, Ok(wins.into_iter().map(Some).collect()))?;
    Ok(wins.map(|wins| EvenStart { squares, wins, is_exhaustive }))
}

pub(super) fn best_changes(recorder: &mut Recorder, study: &GameStudy) -> Result<BestChanges> {
    let what_if = study.what_if();
    let with_mean = |change: Option<Change>| {
        change.and_then(|change| Some(((change.from, change.to), change.mean?)))
    };
    let new_jump = |((from, to), mean): ((u32, u32), Number)| NewJump { from, to, mean };
    let mean = recorder.single("what_if/mean", Work::ALL, study.length()?.mean())?;
    let best_die = best(recorder, "what_if/best_die", what_if.best_die())?;
    let head_start = best(recorder, "what_if/head_start", what_if.head_start())?;
    Ok(BestChanges {
        mean,
        fair_start: (study.request.players > 2).then(|| fair_start(recorder, study)).transpose()?,
        best_die: best_die.map(|(sides, mean)| NewDie { sides, mean }),
        worst_ladder: best(
            recorder,
            "what_if/worst_ladder",
            what_if.worst_ladder().map(with_mean),
        )?
        .map(new_jump),
        best_snake: best(recorder, "what_if/best_snake", what_if.best_snake().map(with_mean))?
            .map(new_jump),
        head_start: head_start.map(|(square, first_wins)| HeadStart { square, first_wins }),
    })
}

fn best<T>(
    recorder: &mut Recorder,
    path: &str,
    candidate: Result<Option<(T, Figure)>>,
) -> Result<Field<(T, Number)>> {
    recorder.begin_group(ONE_SECOND);
    let with_number = |(change, figure): (T, Figure)| Ok((change, recorder.number(&figure)?));
    let found = candidate.and_then(|candidate| candidate.map(with_number).transpose());
    Ok(recorder.field(path, found)?.and_then(Field::or_undefined))
}
