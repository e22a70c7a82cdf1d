//! Masks on egui's own shapes.

use egui::RichText;
use emberlay::{Mask, MaskShape, Wipe};

use super::*;

#[test]
fn a_mask_scales_eguis_text() {
    let half = Image::from_alpha8(1, 1, &[128]).unwrap();
    let mut app = App::with_state(false, |ui, is_masked| {
        let text = |ui: &mut Ui| ui.label(RichText::new("HE").size(60.0).color(Color32::WHITE));
        let screen = ui.max_rect().to_emberlay();
        if *is_masked {
            ui.masked(|_| Mask::image(screen, &half), text)
        } else {
            ui.scope(text)
        };
    });
    let plain = app.picture();
    assert!(plain.bounds_of([255; 3]).is_positive());
    *app.state() = true;
    let masked = app.picture();
    for (x, y, _) in plain.0.enumerate_pixels() {
        masked.assert_near(x, y, plain.at(x, y).map(|channel| f32::from(channel) * 128.0 / 255.0));
    }
}

#[test]
fn a_wipe_is_a_cooldown_with_no_pass() {
    let mut app = App::with_state(Wipe::radial(0.25), |ui, wipe| {
        let icon = |ui: &mut Ui| block(ui, xywh(0.0, 0.0, 80.0, 80.0), Color32::BLUE);
        ui.masked(|rect| Mask::new(MaskShape::wipe(rect, *wipe)), icon);
    });
    assert_eq!(app.picture().bounds_of(BLUE), xywh(40.0, 0.0, 40.0, 40.0));
    *app.state() = Wipe::linear(0.75);
    assert_eq!(app.next_picture().bounds_of(BLUE), xywh(0.0, 0.0, 60.0, 80.0));
    assert_eq!(app.stats().passes, 0);
}

#[test]
fn a_view_masks_eguis_shapes() {
    let stencil = square(30.0);
    let fill = |ui: &mut Ui| block(ui, xywh(0.0, 0.0, 100.0, 100.0), Color32::BLUE);
    let picture = App::new(|ui| _ = ui.masked_by(DrawnMask::new(EffectView::new(&stencil)), fill)).picture();
    assert_eq!(picture.bounds_of(BLUE), xywh(35.0, 35.0, 30.0, 30.0));
}
