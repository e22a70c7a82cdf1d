//! A list with soft edges, whose items glow, shine and cool down, and whose coins fly to a wallet. The chest shakes until
//! there is gold enough. Then a frosted window pops up, with a card that flips. A gift and a toast are ready scenes.

use eframe::egui::{self, Color32, RichText, Sense, Ui, UiBuilder, vec2};
use egui_emberlay::{
    emberlay::{
        Color, Mask, MaskShape, Wipe, glam,
        look::{Face, Filter, Glow, Outline, Shadow, Shine},
    },
    prelude::*,
};

const PRICE: u64 = 60;
const CHEST_PRICE: u64 = 100;
const GIFT: u64 = 250;
const COOLDOWN_SECONDS: f64 = 3.0;
const ITEMS: usize = 40;

struct Shop {
    gold: u64,
    /// The gold that is credited, but that coins are still carrying.
    tally: Tally,
    /// When each item can be sold again.
    ready_at: [f64; ITEMS],
    is_chest_open: bool,
    is_card_turned: bool,
    gift: Gift,
    /// The item whose sale is being announced.
    toast: Option<usize>,
}

impl Default for Shop {
    fn default() -> Self {
        Self {
            gold: 0,
            tally: Tally::default(),
            ready_at: [0.0; ITEMS],
            is_chest_open: false,
            is_card_turned: false,
            gift: Gift::Wrapped,
            toast: None,
        }
    }
}

#[derive(PartialEq)]
enum Gift {
    Wrapped,
    Open,
    Claimed,
    Gone,
}

impl eframe::App for Shop {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}

impl Shop {
    fn show(&mut self, ui: &mut Ui) {
        egui::CentralPanel::default().show(ui, |ui| {
            let wallet = ui.horizontal(|ui| self.header(ui)).inner;
            ui.soft_scroll(egui::ScrollArea::vertical().auto_shrink(false), 48.0, |ui| {
                ui.add_space(8.0);
                for index in 0..ITEMS {
                    ui.horizontal(|ui| self.item(ui, index, &wallet));
                }
            });
        });
        self.chest(ui);
        self.gift(ui);
        self.toast(ui);
    }

    /// Returns the wallet.
    fn header(&mut self, ui: &mut Ui) -> egui::Response {
        let label = RichText::new(format!("Chest: {CHEST_PRICE} gold")).size(16.0).color(Color32::WHITE);
        let button = egui::Button::new(label).fill(Color32::from_rgb(112, 64, 208)).corner_radius(8);
        let refusal = UiMotion::new(MotionPreset::Shake).waiting().look(Shine::new());
        let buy = ui.with_motion(refusal, |ui| ui.add_sized([140.0, 32.0], button));
        if buy.inner.clicked() {
            if self.gold - self.tally.in_flight() >= CHEST_PRICE {
                self.gold -= CHEST_PRICE;
                self.is_chest_open = true;
            } else {
                buy.start();
            }
        }

        if ui.add_enabled(self.gift == Gift::Wrapped, egui::Button::new("Gift").min_size(vec2(40.0, 32.0))).clicked() {
            self.gift = Gift::Open;
        }

        let shown =
            RichText::new(format!("{} gold", self.gold - self.tally.in_flight())).size(24.0).color(Color32::GOLD);
        let look = Look::from(Outline::new().width(1.5).color(Color::hex(0x4a2800))).with(Shadow::new().blur(2.0));
        ui.add_space(8.0);
        ui.with_look(look, |ui| ui.label(shown)).inner
    }

    fn item(&mut self, ui: &mut Ui, index: usize, wallet: &egui::Response) {
        let now = ui.input(|input| input.time);
        let cooling = ((self.ready_at[index] - now) / COOLDOWN_SECONDS).max(0.0) as f32;
        let is_locked = index % 5 == 3;
        ui.with_look(Filter::Grayscale(f32::from(is_locked)), |ui| ember(ui, cooling));

        let rarity = match index % 5 {
            1 => Glow::new().blur(4.0).color(Color::hex(0xffa020)).into(),
            4 => Glow::new().blur(4.0).color(Color::hex(0x4090ff)).into(),
            _ => Look::new(),
        };
        let text = if is_locked { "Locked".into() } else { format!("Sell ember {}", index + 1) };
        let button = egui::Button::new(text).corner_radius(12).min_size(vec2(232.0, 44.0));
        ui.add_space(4.0);
        let sell = ui.with_look(rarity, |ui| ui.add_enabled(!is_locked && cooling == 0.0, button)).inner;
        EffectView::new(Preset::BorderGlow).corner_radius(12).emitting(sell.hovered()).behind(ui, &sell);
        if index % 5 == 1 {
            EffectView::new(Preset::Sparkle).over(ui, &sell);
        }
        let price = sell.clicked().then(|| {
            self.gold += PRICE;
            self.ready_at[index] = now + COOLDOWN_SECONDS;
            self.toast = Some(index);
            self.tally.send(PRICE)
        });
        EffectView::new(Preset::Coins).play_if(sell.clicked()).carrying(price).fly_to(wallet).on_top(ui, &sell);
    }

    fn gift(&mut self, ui: &Ui) {
        if !matches!(self.gift, Gift::Open | Gift::Claimed) {
            return;
        }
        egui::Modal::new("gift".into()).frame(egui::Frame::NONE).show(ui.ctx(), |ui| {
            let view = SceneView::new(ScenePreset::RewardPopup).size([320.0, 352.0]);
            let popup = view.text("title", "DAILY GIFT").number("amount", GIFT as f64).show(ui);
            if popup.hovered("button") {
                ui.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
            }
            if popup.clicked("button") && self.gift == Gift::Open {
                self.gift = Gift::Claimed;
                self.gold += GIFT;
                popup.trigger("close");
            }
            if popup.has_marker("closed") {
                self.gift = Gift::Gone;
            }
        });
    }

    fn toast(&mut self, ui: &Ui) {
        let Some(index) = self.toast else { return };
        let area = egui::Area::new("toast".into()).anchor(egui::Align2::CENTER_BOTTOM, [0.0, 0.0]).interactable(false);
        area.order(egui::Order::Foreground).fade_in(false).show(ui.ctx(), |ui| {
            let view = SceneView::new(ScenePreset::Toast).id_salt(index).size([320.0, 80.0]);
            let view =
                view.text("title", format!("Ember {} sold", index + 1)).text("message", format!("for {PRICE} gold"));
            if view.show(ui).has_marker("closed") {
                self.toast = None;
            }
        });
    }

    fn chest(&mut self, ui: &Ui) {
        let frame = egui::Frame::window(ui.style()).fill(ui.visuals().window_fill.gamma_multiply(0.45));
        let window = egui::Window::new("Chest").frame(frame).default_pos([70.0, 120.0]).auto_sized();
        let shown = window.open(&mut self.is_chest_open).show(ui.ctx(), |ui| {
            let turn = ui.ctx().animate_bool_with_time(ui.id().with("turn"), self.is_card_turned, 0.6);
            self.is_card_turned ^= egui::Frame::NONE.inner_margin(24).show(ui, |ui| card(ui, 180.0 * turn)).inner;
        });
        if let Some(shown) = shown {
            let frost = Look::new().backdrop([Filter::Blur(8.0), Filter::Saturate(1.4)]);
            let frost = UiLook::new(frost).corner_radius(frame.corner_radius);
            UiMotion::new(MotionPreset::PopIn).look(frost).on_window(&shown.response);
        }
    }
}

/// An icon, with a shade over the share of its cooldown that is left.
fn ember(ui: &mut Ui, cooling: f32) {
    let (rect, icon) = ui.allocate_exact_size(vec2(56.0, 56.0), Sense::hover());
    ui.painter().rect_filled(rect.shrink(2.0), 10, Color32::from_rgb(84, 28, 36));
    EffectView::new(Preset::Fire).scale(0.3).over(ui, &icon);
    if cooling > 0.0 {
        let wipe = MaskShape::wipe(rect.to_emberlay(), Wipe::radial(cooling).reverse(true));
        let shade = |ui: &mut Ui| ui.painter().rect_filled(rect.shrink(2.0), 10, Color32::from_black_alpha(170));
        ui.new_child(UiBuilder::new()).masked(|_| Mask::new(wipe), shade);
        ui.ctx().request_repaint();
    }
}

/// A card that is turned this many degrees. Returns whether it was clicked.
fn card(ui: &mut Ui, degrees: f32) -> bool {
    let turned = ui.with_look(Look::new().tilt(glam::vec2(0.0, degrees)).perspective(500.0), |ui| {
        let (rect, response) = ui.allocate_exact_size(vec2(130.0, 180.0), Sense::click());
        let faces = [
            (Face::Front, "Turn me", Color32::from_rgb(56, 48, 128)),
            (Face::Back, "Phoenix", Color32::from_rgb(150, 44, 24)),
        ];
        for (face, name, fill) in faces {
            ui.new_child(UiBuilder::new().max_rect(rect)).with_look(Look::new().face(face), |ui| {
                ui.painter().rect(rect, 12, fill, (2.0, Color32::GOLD), egui::StrokeKind::Inside);
                if face == Face::Back {
                    EffectView::new(Preset::Fire).scale(0.7).over(ui, &response);
                }
                let font = egui::FontId::proportional(22.0);
                ui.painter().text(
                    rect.center_top() + vec2(0.0, 14.0),
                    egui::Align2::CENTER_TOP,
                    name,
                    font,
                    Color32::WHITE,
                );
            });
        }
        response.clicked()
    });
    turned.inner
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
