//! A long stroke, from its points to triangles, against lyon's.

use std::hint::black_box;

use anyhow::Result;
use emberlay::{
    DrawList, Painter, Resources, Viewport,
    glam::{Vec2, vec2},
    line::{Join, Line, LineDesc},
};
use lyon_tessellation::{
    BuffersBuilder, LineJoin, StrokeOptions, StrokeTessellator, StrokeVertex, VertexBuffers, math,
};

use super::{Report, Target, interleaved};

const POINTS: usize = 10_000;
const WIDTH: f32 = 4.0;

type Shape = fn(f32) -> Vec2;

/// Each takes a point's number. The scribble crosses itself, and the spiral makes us search hardest for a crossing.
const SHAPES: [(&str, Shape); 4] = [
    ("wave", |n| vec2(n * 3.0, 300.0 + 200.0 * (n / 40.0).sin())),
    ("chart", |n| vec2(n * 8.0, 300.0 + 200.0 * (n / 300.0).sin() + 12.0 * (n * n * 0.37).sin())),
    ("spiral", |n| 600.0 + Vec2::from_angle((n + 100.0).sqrt() * 3.0) * (n + 100.0).sqrt() * 5.0),
    ("scribble", |n| 500.0 + 400.0 * vec2((n / 31.0).sin(), (n / 43.7).cos())),
];

pub fn run(report: &mut Report) -> Result<()> {
    let mut worst = f64::INFINITY;
    for (name, shape) in SHAPES {
        for (join_name, join, lyon_join) in
            [("miter", Join::Miter, LineJoin::Miter), ("round", Join::Round, LineJoin::Round)]
        {
            let frames = frames(shape, POINTS);
            let [ours, lyon] = interleaved([&mut ours(&frames, join)?, &mut lyon(&frames, lyon_join)]);
            let unit =
                format!("{:.0} against {:.0} ns a point", ours * 1e9 / POINTS as f64, lyon * 1e9 / POINTS as f64);
            report.figure(format!("lines_{name}_{join_name}_vs_lyon"), lyon / ours, &unit);
            worst = worst.min(lyon / ours);
        }
    }
    report.target("lines_vs_lyon", worst, Target::AtLeast(1.0));

    let [short, long] = [POINTS, 10 * POINTS].map(|count| frames(SHAPES[1].1, count));
    let [short, long] = interleaved([&mut ours(&short, Join::Round)?, &mut ours(&long, Join::Round)?]);
    report.target("growth_line_points", long / short, Target::AtMost(12.0));
    Ok(())
}

/// Two sets of points to take in turn, so that no call finds the line unchanged.
fn frames(shape: Shape, count: usize) -> [Vec<Vec2>; 2] {
    [0.0, 1.0].map(|shift| (0..count).map(|n| shape(n as f32) + shift).collect())
}

fn ours(frames: &[Vec<Vec2>; 2], join: Join) -> Result<impl FnMut()> {
    let mut line = Line::new(LineDesc::default().with_width(WIDTH).with_join(join), &Resources::default())?;
    let (mut list, mut frames) = (DrawList::default(), frames.iter().cycle());
    Ok(move || {
        line.set_points(frames.next().expect("it cycles")).expect("the points are finite");
        line.paint(&mut Painter::new(&mut list, Viewport::new(1920, 1080)));
        black_box(&list.shared_geometry()[0]);
    })
}

/// Positions alone, with no anti-aliasing, into buffers that are kept.
fn lyon(frames: &[Vec<Vec2>; 2], join: LineJoin) -> impl FnMut() {
    let options = StrokeOptions::tolerance(0.1).with_line_width(WIDTH).with_line_join(join);
    let (mut tessellator, mut buffers) = (StrokeTessellator::new(), VertexBuffers::<math::Point, u32>::new());
    let mut frames = frames.iter().cycle();
    move || {
        buffers.clear();
        let mut output = BuffersBuilder::new(&mut buffers, |vertex: StrokeVertex| vertex.position());
        let mut builder = tessellator.builder(&options, &mut output);
        let points = frames.next().expect("it cycles");
        builder.begin(math::point(points[0].x, points[0].y));
        for point in &points[1..] {
            builder.line_to(math::point(point.x, point.y));
        }
        builder.end(false);
        builder.build().expect("the points are finite");
        black_box(&buffers);
    }
}
