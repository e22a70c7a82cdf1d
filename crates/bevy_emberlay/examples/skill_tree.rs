//! Lines that follow the nodes of a skill tree. Drag a skill, or click a locked one to draw its link.

mod common;

use bevy::prelude::*;
use bevy_emberlay::prelude::*;
use common::{CARD, GOLD, label, placed};

/// Name, place, parent, and whether it starts unlocked.
const SKILLS: [(&str, (i32, i32), usize, bool); 10] = [
    ("Spark", (480, 510), 0, true),
    ("Flame", (300, 370), 0, true),
    ("Frost", (480, 330), 0, true),
    ("Storm", (660, 370), 0, false),
    ("Blaze", (150, 220), 1, true),
    ("Ash", (310, 170), 1, false),
    ("Rime", (480, 140), 2, false),
    ("Bolt", (650, 170), 3, false),
    ("Gale", (810, 220), 3, false),
    ("Nova", (130, 70), 4, false),
];

#[derive(Component)]
struct Skill {
    parent: Entity,
    is_unlocked: bool,
}

#[derive(EntityEvent)]
struct Unlock(Entity);

fn main() -> AppExit {
    App::new()
        .add_plugins((common::default_plugins(), EmberlayPlugin))
        .add_systems(Startup, setup)
        .add_systems(Update, animate_links)
        .run()
}

fn setup(mut commands: Commands) {
    commands.spawn(Camera2d);
    let entities = SKILLS.map(|_| commands.spawn_empty().id());
    for (entity, (name, (x, y), parent, is_unlocked)) in entities.into_iter().zip(SKILLS) {
        let parent = entities[parent];
        let locked = UiLine::between(parent, entity).with_width(4.0).with_color(Color::srgb(0.3, 0.35, 0.5));
        commands.spawn((locked.with_dashes([6.0, 12.0]).with_cap(Cap::Round), GlobalZIndex(-2)));

        let mut skill = commands.entity(entity);
        skill
            .insert((Node { border: px(3).all(), ..placed(x, y, 84, 84, 42) }, BackgroundColor(CARD)))
            .insert((Skill { parent, is_unlocked: false }, children![label(name, 18.0)]))
            .observe(|click: On<Pointer<Click>>, mut commands: Commands| commands.trigger(Unlock(click.entity)))
            .observe(drag)
            .observe(unlock);
        if is_unlocked {
            skill.trigger(Unlock);
        }
    }
}

fn drag(drag: On<Pointer<Drag>>, mut nodes: Query<&mut Node>) -> Result {
    let mut node = nodes.get_mut(drag.entity)?;
    if let (Val::Px(left), Val::Px(top)) = (node.left, node.top) {
        (node.left, node.top) = (px(left + drag.delta.x), px(top + drag.delta.y));
    }
    Ok(())
}

fn unlock(event: On<Unlock>, mut skills: Query<&mut Skill>, mut commands: Commands) -> Result {
    let mut skill = skills.get_mut(event.0)?;
    if std::mem::replace(&mut skill.is_unlocked, true) {
        return Ok(());
    }
    commands.entity(event.0).insert((BorderColor::all(GOLD), UiEffect::preset(Preset::BorderGlow)));
    if skill.parent != event.0 {
        let mut link = UiLine::between(skill.parent, event.0).with_width(6.0).with_color(GOLD);
        link.visible = (0.0, 0.1);
        commands.spawn((link, UiEffect::preset(Preset::Sparkle).emitting_from(EmitFrom::Line), GlobalZIndex(-1)));
    }
    Ok(())
}

fn animate_links(mut links: Query<&mut UiLine>, time: Res<Time>) {
    for mut link in &mut links {
        link.visible.1 = (link.visible.1 + 2.0 * time.delta_secs()).min(1.0);
        if !link.style.dashes.is_empty() {
            link.dash_offset += 20.0 * time.delta_secs();
        }
    }
}
