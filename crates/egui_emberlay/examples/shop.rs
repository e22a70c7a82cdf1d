//! A list with soft edges, whose items glow and sparkle, and whose coins fly to a wallet.

use eframe::egui::{self, Color32, RichText};
use egui_emberlay::prelude::*;

const PRICE: u64 = 60;

#[derive(Default)]
struct Shop {
    gold: u64,
    /// The gold that is credited, but that coins are still carrying.
    tally: Tally,
}

impl eframe::App for Shop {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        egui::CentralPanel::default().show(ui, |ui| {
            let shown = self.gold - self.tally.in_flight();
            let wallet = ui.heading(RichText::new(format!("{shown} gold")).color(Color32::GOLD));
            ui.soft_scroll(egui::ScrollArea::vertical().auto_shrink(false), 48.0, |ui| {
                for number in 1..=40 {
                    ui.horizontal(|ui| self.item(ui, number, &wallet));
                }
            });
        });
    }
}

impl Shop {
    fn item(&mut self, ui: &mut egui::Ui, number: u32, wallet: &egui::Response) {
        ui.add(EffectView::new(Preset::Fire).size([56.0, 56.0]).scale(0.3));
        let sell = ui.add_sized([240.0, 48.0], egui::Button::new(format!("Sell ember {number}")).corner_radius(12));
        EffectView::new(Preset::BorderGlow).corner_radius(12).emitting(sell.hovered()).behind(ui, &sell);
        if number.is_multiple_of(3) {
            EffectView::new(Preset::Sparkle).over(ui, &sell);
        }
        let price = sell.clicked().then(|| {
            self.gold += PRICE;
            self.tally.send(PRICE)
        });
        EffectView::new(Preset::Coins).play_if(sell.clicked()).carrying(price).fly_to(wallet).on_top(ui, &sell);
    }
}

fn main() -> eframe::Result {
    let viewport = egui::ViewportBuilder::default().with_inner_size([340.0, 480.0]);
    eframe::run_native(
        "Shop",
        eframe::NativeOptions { viewport, ..Default::default() },
        Box::new(|creation| {
            egui_emberlay::install(&creation.egui_ctx, creation.wgpu_render_state.as_ref().ok_or("it needs wgpu")?);
            Ok(Box::<Shop>::default())
        }),
    )
}
