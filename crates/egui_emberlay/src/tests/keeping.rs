//! How many passes looks take, and when they take none.

use egui::{ColorImage, RichText, ScrollArea, TextureHandle, TextureOptions};
use emberlay::look::{Outline, Shadow};

use super::*;

#[derive(Default)]
struct Cards {
    offset: f32,
    icon: Option<TextureHandle>,
    caption: &'static str,
}

/// Forty cards that differ, of which the first and the last row cross the scroll area's edges.
fn cards(ui: &mut Ui, cards: &mut Cards) {
    let texels = || ColorImage::filled([2, 2], Color32::BLUE);
    let icon = cards.icon.get_or_insert_with(|| ui.ctx().load_texture("", texels(), TextureOptions::NEAREST)).id();
    ui.add_sized([200.0, 20.0], egui::Label::new(cards.caption));
    ui.spacing_mut().item_spacing = vec2(8.0, 8.0);
    ui.soft_scroll(ScrollArea::vertical().max_height(140.0).vertical_scroll_offset(cards.offset), 12.0, |ui| {
        for row in 0..5 {
            ui.horizontal(|ui| {
                for number in row * 8..row * 8 + 8 {
                    ui.with_look(Look::from(Outline::new()).with(Shadow::new()), |ui| {
                        egui::Frame::NONE.fill(Color32::GRAY).corner_radius(4).show(ui, |ui| {
                            ui.vertical(|ui| {
                                ui.spacing_mut().item_spacing.y = 0.0;
                                ui.label(RichText::new(number.to_string()).size(9.0));
                                ui.image((icon, vec2(16.0, 16.0)));
                            });
                        });
                    });
                }
            });
        }
    });
}

#[test]
fn forty_cards_share_their_passes_and_are_kept_while_they_scroll() {
    for scale in [1.0, 1.25, 1.5] {
        let mut app = App::with_state(Cards { offset: 8.0, ..Cards::default() }, cards);
        app.set_scale(scale);
        app.play(0.1);
        assert!((1..=6).contains(&app.next_passes()), "{:?}", app.stats());
        assert_eq!(app.next_passes(), 0);
        for offset in [9.0, 12.3, 15.7, 19.0] {
            app.state().offset = offset;
            assert_eq!(app.next_passes(), 0, "at {offset} points, scaled by {scale}");
        }
        let resting = app.picture();
        assert_eq!(app.next_passes(), 0);
        drop(app);

        let mut app = App::with_state(Cards { offset: 19.0, ..Cards::default() }, cards);
        app.set_scale(scale);
        resting.assert_like(&app.picture());
    }
}

#[test]
fn a_changed_texture_is_filtered_again_but_new_glyphs_change_nothing() {
    let mut app = App::with_state(Cards::default(), cards);
    assert!(app.picture().bounds_of(BLUE).is_positive());
    app.state().caption = "Zq";
    assert_eq!(app.next_passes(), 0);

    let red = ColorImage::filled([2, 2], Color32::RED);
    app.state().icon.as_mut().unwrap().set_partial([0, 0], red, TextureOptions::NEAREST);
    let picture = app.next_picture();
    assert!(app.stats().passes > 0 && picture.bounds_of(RED).is_positive());
    assert_eq!(picture.bounds_of(BLUE), Rect::NOTHING);
    assert_eq!(app.next_passes(), 0);
}

#[test]
fn a_look_out_of_view_draws_nothing() {
    let mut app = App::new(|ui| {
        ui.set_clip_rect(xywh(0.0, 0.0, 200.0, 50.0));
        card(ui, xywh(20.0, 100.0, 40.0, 40.0), Color32::BLUE, Shadow::new());
    });
    assert_eq!((app.next_passes(), app.stats().draw_calls), (0, 0));
}
