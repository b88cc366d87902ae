//! Every colour and size of the window.

use egui::{
    Color32, Context, CornerRadius, FontFamily, FontId, Stroke, Style, TextStyle, Theme, Ui, vec2,
};

pub use super::fonts::CONTENT;
use crate::identify::evidence::EvidenceKind;
use crate::report::verdict::Tone;

pub const BODY: f32 = 13.5;
pub const SMALL: f32 = 11.5;

/// A fill, and an ink that is readable on it and on the page.
#[derive(Clone, Copy)]
pub struct Tint {
    pub fill: Color32,
    pub ink: Color32,
}

pub struct Palette {
    pub page: Color32,
    pub panel: Color32,
    pub line: Color32,
    pub button: Color32,
    pub button_hovered: Color32,
    pub text: Color32,
    pub muted: Color32,
    /// The selection and the main button.
    pub accent: Tint,
    pub blue: Tint,
    pub green: Tint,
    pub amber: Tint,
    pub red: Tint,
    pub purple: Tint,
    pub teal: Tint,
    pub pinned: Tint,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const fn tint(fill: u32, ink: u32) -> Tint {
    Tint { fill: rgb(fill), ink: rgb(ink) }
}

static LIGHT: Palette = Palette {
    page: rgb(0xFFFFFF),
    panel: rgb(0xF6F7F9),
    line: rgb(0xDADEE4),
    button: rgb(0xE5E8EC),
    button_hovered: rgb(0xD6DBE2),
    text: rgb(0x1A1E25),
    muted: rgb(0x59626F),
    accent: tint(0x2257D6, 0xFFFFFF),
    blue: tint(0xDFE9FF, 0x1C48B3),
    green: tint(0xD8F2E0, 0x11632F),
    amber: tint(0xFFF0C7, 0x774D00),
    red: tint(0xFFE0DE, 0xB01E1E),
    purple: tint(0xEEE4FC, 0x6430B0),
    teal: tint(0xD0F0F3, 0x085E68),
    pinned: tint(0xFDEDE3, 0xA03E08),
};

static DARK: Palette = Palette {
    page: rgb(0x15181D),
    panel: rgb(0x1D2128),
    line: rgb(0x353B46),
    button: rgb(0x303641),
    button_hovered: rgb(0x3E4654),
    text: rgb(0xE7EAF0),
    muted: rgb(0xA3ACBA),
    accent: tint(0x3569E0, 0xFFFFFF),
    blue: tint(0x243557, 0xA8C3FF),
    green: tint(0x1A3B28, 0x8BDDA7),
    amber: tint(0x403417, 0xF3CE7A),
    red: tint(0x4D2224, 0xFFA6A0),
    purple: tint(0x372A52, 0xCFB3FA),
    teal: tint(0x153D43, 0x83DAE4),
    pinned: tint(0x402B1E, 0xF5B284),
};

impl Palette {
    pub fn of(ui: &Ui) -> &'static Self {
        if ui.visuals().dark_mode { &DARK } else { &LIGHT }
    }

    pub fn tone(&self, tone: Tone) -> Tint {
        match tone {
            Tone::Fine => self.green,
            Tone::Neutral => self.blue,
            Tone::Fixable => self.amber,
            Tone::Damaged => self.red,
        }
    }

    pub fn evidence(&self, kind: EvidenceKind) -> Tint {
        match kind {
            EvidenceKind::Bom => self.teal,
            EvidenceKind::Cpg => self.purple,
            EvidenceKind::LanguageByte => self.green,
            EvidenceKind::Header | EvidenceKind::Script | EvidenceKind::Page => self.purple,
            EvidenceKind::Meta | EvidenceKind::Xml | EvidenceKind::Css => self.green,
        }
    }

    /// Behind selected running text, whose colour stays as it is.
    pub fn highlight(&self) -> Color32 {
        self.page.lerp_to_gamma(self.accent.fill, 0.35)
    }

    fn dress(&self, style: &mut Style) {
        style.text_styles = [
            (TextStyle::Small, FontId::proportional(SMALL)),
            (TextStyle::Body, FontId::proportional(BODY)),
            (TextStyle::Button, FontId::proportional(BODY)),
            (TextStyle::Heading, FontId::new(20.0, super::fonts::bold())),
            (TextStyle::Monospace, FontId::new(12.5, FontFamily::Monospace)),
        ]
        .into();
        style.spacing.button_padding = vec2(9.0, 3.0);
        style.spacing.item_spacing = vec2(8.0, 5.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.scroll =
            egui::style::ScrollStyle { bar_width: 6.0, ..egui::style::ScrollStyle::solid() };
        style.interaction.selectable_labels = false;
        style.animation_time = 0.0;
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
            (self.panel, self.panel, self.page);
        visuals.window_stroke = Stroke::new(1.0, self.line);
        visuals.weak_text_color = Some(self.muted);
        visuals.hyperlink_color = self.blue.ink;
        visuals.selection.bg_fill = self.highlight();
        visuals.selection.stroke = Stroke::new(1.5, self.text);
        let widgets = &mut visuals.widgets;
        for (state, fill, edge) in [
            (&mut widgets.noninteractive, self.panel, self.line),
            (&mut widgets.inactive, self.button_hovered, self.line),
            (&mut widgets.hovered, self.button_hovered, self.muted),
            (&mut widgets.active, self.button_hovered, self.blue.ink),
            (&mut widgets.open, self.button_hovered, self.line),
        ] {
            (state.bg_fill, state.weak_bg_fill) = (fill, fill);
            (state.bg_stroke, state.fg_stroke.color) = (Stroke::new(1.0, edge), self.text);
            (state.corner_radius, state.expansion) = (CornerRadius::same(5), 0.0);
        }
        widgets.inactive.weak_bg_fill = self.button;
    }
}

pub fn install(ctx: &Context) {
    ctx.options_mut(|options| options.fallback_theme = Theme::Light);
    ctx.style_mut_of(Theme::Light, |style| LIGHT.dress(style));
    ctx.style_mut_of(Theme::Dark, |style| DARK.dress(style));
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As WCAG 2 defines it.
    fn contrast(colours: [Color32; 2]) -> f32 {
        let [one, other] = colours
            .map(egui::Rgba::from)
            .map(|linear| 0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b() + 0.05);
        one.max(other) / one.min(other)
    }

    #[test]
    fn every_ink_is_readable_on_what_it_is_put_on() {
        for palette in [&LIGHT, &DARK] {
            let Palette { page, panel, text, muted, accent, .. } = *palette;
            let tints = [
                palette.blue,
                palette.green,
                palette.amber,
                palette.red,
                palette.purple,
                palette.teal,
                palette.pinned,
            ];
            let mut pairs = vec![
                [accent.ink, accent.fill],
                [text, palette.highlight()],
                [text, palette.button_hovered],
            ];
            for fill in tints.map(|tint| tint.fill).into_iter().chain([page, panel, palette.button])
            {
                pairs.extend([[text, fill], [muted, fill]]);
            }
            for tint in tints {
                pairs.extend([tint.fill, page, panel].map(|fill| [tint.ink, fill]));
            }
            for pair in pairs {
                assert!(contrast(pair) >= 4.5, "{pair:?}: {}", contrast(pair));
            }
        }
    }
}
