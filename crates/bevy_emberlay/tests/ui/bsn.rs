//! The components in Bevy's scene notation.

use bevy::prelude::*;
use bevy_emberlay::{prelude::*, templates::UiEffectTemplate};

use crate::{
    assets::{effect_file, png, write},
    stage::*,
};

fn spawn(stage: &mut Stage, scene: impl Scene) -> Entity {
    stage.world_mut().spawn_scene(scene).unwrap().id()
}

#[test]
fn an_effect_plays_from_a_path() {
    on_stage(|stage| {
        write(stage, "bsn/a.effect.ron", effect_file(r#"texture: "builtin:white""#));
        let root = stage.spawn(full());
        let effect = spawn(stage, bsn! { UiEffect { asset: "bsn/a.effect.ron" } });
        stage.insert(effect, ChildOf(root));
        stage.wait_until(|stage| stage.picture().extent(Color::WHITE) == Some([44, 44, 40, 40]));
    });
}

#[test]
fn a_preset_plays_and_takes_further_fields() {
    on_stage(|stage| {
        let plain = spawn(stage, bsn! { UiEffect::preset(Preset::Sparkle) });
        stage.insert(plain, full());
        stage.wait_until(|stage| !stage.picture().is_black());

        let patched = spawn(stage, bsn! { UiEffect::preset(Preset::Sparkle) UiEffect { speed: 2.0, scale: {3.0} } });
        let built = UiEffectTemplate::from(UiEffect::preset(Preset::Sparkle).with_speed(2.0).with_scale(3.0));
        let built = spawn(stage, bsn! { template_value(built) });
        for node in [patched, built] {
            let (effect, plain) = (stage.get::<UiEffect>(node), stage.get::<UiEffect>(plain));
            assert_eq!((&effect.asset, effect.speed, effect.scale, effect.rate), (&plain.asset, 2.0, Some(3.0), 1.0));
        }
    });
}

#[test]
fn coins_fly_to_a_name() {
    #[derive(Component)]
    struct Reached;

    on_stage(|stage| {
        let mark = |arrival: On<ParticleArrived>, mut commands: Commands| {
            commands.entity(arrival.target).insert(Reached);
        };
        let scene = bsn! {
            #Screen
            Node
            Children [
                (UiEffect::preset(Preset::Coins) UiEffect { target: #Purse, world: #Screen } on(mark)),
                (#Purse Node { width: px(20), height: px(20) }),
            ]
        };
        let screen = spawn(stage, scene);
        let [coins, purse] = [0, 1].map(|index| stage.get::<Children>(screen)[index]);
        assert_eq!(stage.get::<UiEffect>(coins).world, Some(screen));
        stage.wait_until(|stage| stage.world().get::<Reached>(purse).is_some());
    });
}

#[test]
fn lines_models_and_masks_take_paths_and_names() {
    on_stage(|stage| {
        write(stage, "bsn/green.png", png([0, 255, 0, 255]));
        write(stage, "bsn/half.png", png([0, 0, 0, 128]));
        write(stage, "bsn/tile.obj", "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4");
        let scene = bsn! {
            template_value(full())
            Children [
                (#From template_value(at(0, 0, 20, 20))),
                (#To template_value(at(100, 0, 20, 20))),
                (UiLine::between(#From, #To) UiLine { width: 4.0, image: "bsn/green.png" }),
                (template_value(at(0, 30, 40, 40)) UiModel { source: "bsn/tile.obj", scale: {10.0}, lit: false, color: RED }),
                (template_value(at(50, 30, 20, 20)) BackgroundColor(Color::WHITE) UiMask::image("bsn/half.png")),
                (template_value(at(0, 80, 128, 48)) BackgroundColor(BLUE) UiMask::drawn(#Stencil)),
                (#Stencil template_value(at(10, 90, 30, 20)) BackgroundColor(Color::WHITE)),
            ]
        };
        spawn(stage, scene);
        let expected = [[10, 8, 100, 4], [10, 40, 20, 20], [50, 30, 20, 20], [10, 90, 30, 20]].map(Some);
        stage.wait_until(|stage| {
            let picture = stage.picture();
            [GREEN, RED, grey(0.5), BLUE].map(|color| picture.extent(color)) == expected
        });
    });
}
