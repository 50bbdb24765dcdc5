//! Charts of the probability mass function (pmf) and the cumulative distribution function (cdf) of a length.

use super::canvas::{Anchor, Canvas, Caption, Pen, Point, TOP, WIDTH, point};
use super::colours::{BLUE, GREEN, GREY, INK, VERMILION};
use super::plot::{Axis, FULL_WIDTH, Plot, Ticks};

const HEIGHT: f64 = 470.0;
const BOTTOM: f64 = 395.0;
const MOST_POINTS_IN_A_LINE: usize = 600;
const MOST_DOTS: usize = 150;
const DOT_RADIUS: f64 = 1.7;
const LINE_WIDTH: f64 = 2.2;
/// Each curve differs in its dashes as well as its colour.
const PENS: [Pen; 3] = [
    Pen::solid(BLUE, LINE_WIDTH),
    Pen { colour: VERMILION, width: LINE_WIDTH, style: r#"stroke-dasharray="8 4""# },
    Pen { colour: GREEN, width: LINE_WIDTH, style: r#"stroke-dasharray="2 3""# },
];

/// The distributions in one chart. All run from turn 0 to the same last turn.
pub struct Curves {
    /// The first curve is that of the report's subject. Any others are for other end rules.
    pub curves: Vec<Curve>,
    /// The number of turns between consecutive entries of a cdf.
    pub stride: u64,
    /// The subject's mean and median, where they exist.
    pub marks: Vec<Mark>,
    pub simulated: Option<SimulatedCurve>,
    /// The names of the curves and marks that were left out because they exceeded a limit.
    pub left_out: Vec<String>,
}

pub struct Curve {
    pub name: String,
    pub cdf: Vec<f64>,
}

pub struct Mark {
    pub turn: f64,
    pub label: String,
}

pub struct SimulatedCurve {
    pub games: u64,
    pub cdf: Vec<f64>,
}

#[derive(Clone, Copy)]
enum Function {
    Pmf,
    Cdf,
}

struct Sample {
    turn: f64,
    chance: f64,
}

impl Function {
    /// At most `count` samples of the function. A pmf sample that covers several turns is the average over them.
    fn samples(self, cdf: &[f64], turns_per_entry: u64, count: usize) -> Vec<Sample> {
        let stride = (cdf.len() - 1).div_ceil(count);
        let turns = |entries: usize| entries as f64 * turns_per_entry as f64;
        let sample = |entry: usize| match self {
            Self::Cdf => Sample { turn: turns(entry), chance: cdf[entry] },
            Self::Pmf => Sample {
                turn: turns(entry) - (turns(stride) - 1.0) / 2.0,
                chance: (cdf[entry] - cdf[entry - stride]) / turns(stride),
            },
        };
        (stride..cdf.len()).step_by(stride).map(sample).collect()
    }

    fn heading(self, unit: &str) -> String {
        match self {
            Self::Pmf => format!("Probability of finishing on each {unit}"),
            Self::Cdf => format!("Probability of having finished by each {unit}"),
        }
    }

    /// The top of the vertical axis.
    fn ceiling<'a>(self, samples: impl Iterator<Item = &'a Sample>) -> f64 {
        const HEADROOM: f64 = 1.08;
        const LEAST_PEAK: f64 = 1e-24;
        match self {
            Self::Pmf => HEADROOM * samples.map(|sample| sample.chance).fold(LEAST_PEAK, f64::max),
            Self::Cdf => 1.0,
        }
    }

    /// Where a line of the legend begins, in the corner that the curves leave empty.
    fn legend(self, line: usize) -> Point {
        let top = match self {
            Self::Pmf => TOP + 48.0,
            Self::Cdf => BOTTOM - 90.0,
        };
        point(WIDTH - 215.0, top + 20.0 * line as f64)
    }
}

/// The pictures of the pmf and of the cdf.
pub fn pmf_and_cdf(caption: &Caption, chart: &Curves) -> Vec<String> {
    vec![draw(caption, chart, Function::Pmf), draw(caption, chart, Function::Cdf)]
}

fn draw(caption: &Caption, chart: &Curves, function: Function) -> String {
    let lines: Vec<Vec<Sample>> = chart
        .curves
        .iter()
        .map(|curve| function.samples(&curve.cdf, chart.stride, MOST_POINTS_IN_A_LINE))
        .collect();
    let dots = match &chart.simulated {
        Some(simulated) => function.samples(&simulated.cdf, chart.stride, MOST_DOTS),
        None => Vec::new(),
    };
    let last_turn = (chart.curves[0].cdf.len() - 1) as f64 * chart.stride as f64;
    let ceiling = function.ceiling(lines.iter().flatten().chain(&dots));
    let plot = Plot {
        x: Axis {
            label: caption.unit,
            values: 0.0..last_turn,
            pixels: FULL_WIDTH,
            ticks: Ticks::Whole,
        },
        y: Axis {
            label: "probability",
            values: 0.0..ceiling,
            pixels: BOTTOM..TOP + 22.0,
            ticks: Ticks::Any,
        },
    };
    let on_page = |sample: &Sample| plot.at(sample.turn, sample.chance);

    let mut canvas =
        Canvas::new(caption, &function.heading(caption.unit), &[&remark(chart)], HEIGHT);
    plot.draw_axes(&mut canvas);
    draw_marks(&mut canvas, &plot, &chart.marks);
    for (index, curve) in chart.curves.iter().enumerate() {
        let points: Vec<Point> = lines[index].iter().map(on_page).collect();
        canvas.line(&points, PENS[index]);
        let legend = function.legend(index);
        canvas.line(&[legend, legend.moved(32.0, 0.0)], PENS[index]);
        canvas.label(legend.moved(40.0, 4.0), Anchor::Start, &curve.name);
    }
    if let Some(simulated) = &chart.simulated {
        for dot in &dots {
            canvas.dot(on_page(dot), DOT_RADIUS, INK);
        }
        let legend = function.legend(chart.curves.len());
        canvas.dot(legend.moved(16.0, 0.0), DOT_RADIUS, INK);
        canvas.label(legend.moved(40.0, 4.0), Anchor::Start, &format!("{} games", simulated.games));
    }
    draw_tips(&mut canvas, &plot, chart, function, &lines);
    canvas.finish()
}

/// Adds a tip with the curves' values at each of their samples.
fn draw_tips(
    canvas: &mut Canvas,
    plot: &Plot,
    chart: &Curves,
    function: Function,
    lines: &[Vec<Sample>],
) {
    let unit = plot.x.label;
    let width = match lines[0][..] {
        [ref first, ref second, ..] => second.turn - first.turn,
        _ => plot.x.values.end,
    };
    for (index, &Sample { turn, .. }) in lines[0].iter().enumerate() {
        let reach = (width - 1.0) / 2.0;
        let when = match function {
            Function::Cdf => format!("By {unit} {turn}"),
            Function::Pmf if width == 1.0 => format!("On {unit} {turn}"),
            Function::Pmf => {
                format!("On each {unit} from {} to {}, on average", turn - reach, turn + reach)
            }
        };
        let value = |(curve, line): (&Curve, &Vec<Sample>)| {
            let percent = format!("{:.3}%", 100.0 * line[index].chance.max(0.0));
            if lines.len() == 1 { percent } else { format!("{percent} ({})", curve.name) }
        };
        let values: Vec<String> = chart.curves.iter().zip(lines).map(value).collect();
        plot.draw_tip(canvas, turn, width, &format!("{when}: about {}", values.join(", ")));
    }
}

fn remark(chart: &Curves) -> String {
    let basis =
        if chart.simulated.is_some() { "lines certified, dots simulated" } else { "certified" };
    if chart.left_out.is_empty() {
        return basis.into();
    }
    format!("past the work limit: {}; {basis}", chart.left_out.join(", "))
}

/// Draws a vertical line for each mark. The labels point away from each other, so that they do not overlap.
fn draw_marks(canvas: &mut Canvas, plot: &Plot, marks: &[Mark]) {
    for mark in marks.iter().filter(|mark| mark.turn <= plot.x.values.end) {
        let x = plot.at(mark.turn, 0.0).x;
        canvas.line(&[point(x, BOTTOM), point(x, TOP + 4.0)], Pen::solid(GREY, 1.0));
        let is_to_the_right = |other: &Mark| {
            other.turn > mark.turn || (other.turn == mark.turn && other.label < mark.label)
        };
        if marks.iter().any(is_to_the_right) {
            canvas.label(point(x - 4.0, TOP + 14.0), Anchor::End, &mark.label);
        } else {
            canvas.label(point(x + 4.0, TOP + 14.0), Anchor::Start, &mark.label);
        }
    }
}
