//! Real effects: each Unity prefab under a folder, in a hundred copies, beside W.

use std::{f32::consts::TAU, hint::black_box, path::Path};

use anyhow::{Result, ensure};
use emberlay::{
    Rect,
    effect::{EffectAsset, EffectPlayer, Placement},
    glam::{Affine2, Vec2},
};
use emberlay_assets::DiskFiles;
use emberlay_unity::Importer;

use super::{
    Report, Target,
    w::{Copies, FRAME, FRAMES, emitter, on_one_thread},
};

const COPIES: u32 = 100;
/// The most seconds by which copies are out of step.
const LONGEST_PLAY: f32 = 10.0;

pub fn run(folder: &Path, report: &mut Report) -> Result<()> {
    if !folder.is_dir() {
        println!("  skipped: there is no folder {}; name one with --prefabs", folder.display());
        return Ok(());
    }
    let (importer, mut w, mut ratios) = (Importer::new(), Copies::new(emitter(200), COPIES as usize)?, Vec::new());
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_none_or(|extension| extension != "prefab") {
            continue;
        }
        let name = path.strip_prefix(folder)?;
        let key = format!("prefab_{}/{}", name.iter().next().unwrap_or_default().display(), stem(name));
        let mut crowd = match load(&importer, &path) {
            Ok(asset) => Crowd::new(&asset),
            Err(error) => {
                println!("  skipped {error}");
                continue;
            }
        };
        let [ours, plain] = on_one_thread([&mut || crowd.play(), &mut || w.play()])?;
        let particles = crowd.particles_stepped as f64 / (crowd.frames as f64 * f64::from(COPIES));
        if particles > 0.0 {
            let nanoseconds = ours * 1e9 / (FRAMES as f64 * f64::from(COPIES) * particles);
            ratios.push(nanoseconds / w.nanoseconds(plain));
            report.figure(key, nanoseconds, &format!("ns a particle, with {particles:.0} in each copy"));
        }
    }
    ensure!(!ratios.is_empty(), "no prefab in {} has particles", folder.display());
    ratios.sort_by(f64::total_cmp);
    report.figure("prefabs", ratios.len() as f64, "with particles");
    report.target("median_prefab_times_w", ratios[ratios.len() / 2], Target::AtMost(2.5));
    Ok(())
}

fn stem(path: &Path) -> impl std::fmt::Display {
    path.file_stem().unwrap_or_default().display()
}

fn load(importer: &Importer, path: &Path) -> Result<EffectAsset> {
    let conversion = importer.convert_effect(&DiskFiles, path)?;
    Ok(conversion.loader().effect(&conversion.main)?)
}

/// Copies that are spread evenly over the effect's play, and start again when they end.
struct Crowd {
    players: Vec<EffectPlayer>,
    /// An effect that emits by distance is carried round a circle.
    radius: f32,
    frames: u64,
    particles_stepped: usize,
}

impl Crowd {
    fn new(asset: &EffectAsset) -> Self {
        let needs_motion = asset.effect().emitters.iter().any(|emitter| !emitter.rate_over_distance.is_zero());
        let players = (0..COPIES).map(|copy| EffectPlayer::new(asset).with_seed(copy.into())).collect();
        let mut crowd =
            Self { players, radius: if needs_motion { 100.0 } else { 0.0 }, frames: 0, particles_stepped: 0 };
        let seconds = asset.duration().unwrap_or(LONGEST_PLAY).min(LONGEST_PLAY);
        for (player, copy) in crowd.players.iter_mut().zip(0..) {
            player.seek(seconds * copy as f32 / COPIES as f32);
        }
        (0..(seconds / FRAME) as usize / FRAMES).for_each(|_| crowd.play());
        Self { frames: 0, particles_stepped: 0, ..crowd }
    }

    fn play(&mut self) {
        for _ in 0..FRAMES {
            self.frames += 1;
            let place = Vec2::from_angle((self.frames % 120) as f32 / 120.0 * TAU) * self.radius;
            let placement =
                Placement::new(Rect::from_size(Vec2::splat(100.0))).with_transform(Affine2::from_translation(place));
            for player in &mut self.players {
                if player.is_finished() {
                    player.restart();
                }
                player.place(placement);
                player.update(FRAME);
                player.prepare();
                self.particles_stepped += player.particle_count();
            }
            black_box(&self.players);
        }
    }
}
