//! Room, order and legibility.

use std::rc::Rc;

use egui::accesskit::Role;
use egui::{Key, Modifiers, Rect, Shape, vec2};
use egui_kittest::kittest::Queryable;

use super::{Window, name};
use crate::window::lesson;
use crate::window::state::{Command, LessonCommand};

impl Window {
    fn resize(&mut self, width: f32, height: f32) {
        self.harness.set_size(vec2(width, height));
        self.settle();
    }

    /// Every text that is drawn, with its ink and what clips it, in pixels.
    pub(super) fn drawn_texts(&self) -> Vec<(String, Rect, Rect)> {
        let scale = self.harness.ctx.pixels_per_point();
        let texts =
            self.harness.output().shapes.iter().filter_map(|clipped| match &clipped.shape {
                Shape::Text(text) if !text.galley.text().trim().is_empty() => {
                    let clip = clipped.clip_rect.intersect(self.harness.ctx.content_rect());
                    Some((
                        text.galley.text().to_owned(),
                        text.visual_bounding_rect() * scale,
                        clip * scale,
                    ))
                }
                _ => None,
            });
        texts.filter(|(_, ink, _)| ink.is_positive()).collect()
    }

    #[track_caller]
    fn assert_nothing_is_clipped(&self, place: &str) {
        let texts = self.drawn_texts();
        for (index, (text, ink, clip)) in texts.iter().enumerate() {
            assert!(
                clip.expand(1.5).contains_rect(*ink),
                "{place}: {text:?} at {ink} is cut by {clip}"
            );
            let covered = texts[..index].iter().find(|other| {
                other.1.shrink(3.0).intersects(ink.shrink(3.0)) && other.0.len().min(text.len()) > 3
            });
            assert!(covered.is_none(), "{place}: {text:?} at {ink} is on top of {covered:?}");
        }
    }

    fn presenting(number: usize, width: f32, height: f32) -> Self {
        let mut window = Self::new();
        window.resize(width, height);
        window.harness.state_mut().inspector.apply(Command::Lesson(LessonCommand::Start(number)));
        window.key(Key::F5);
        // The harness keeps its size in points, where a screen keeps its pixels.
        let zoom = crate::window::ui::frame::presented_zoom(vec2(width, height));
        window.resize(width / zoom, height / zoom);
        assert_eq!(window.harness.ctx.zoom_factor(), zoom);
        window
    }

    fn focused(&self) -> (String, Rect) {
        let node = self.harness.get_by(|node| node.is_focused());
        (name(&node), node.rect())
    }
}

#[test]
fn every_step_of_every_lesson_is_one_sentence_and_fits_a_projector() {
    for (width, height) in [(1024.0, 768.0), (1920.0, 1080.0)] {
        for (number, lesson) in lesson::bundled().iter().enumerate() {
            let mut window = Window::presenting(number, width, height);
            for step in 0..lesson.steps.len() {
                window
                    .harness
                    .state_mut()
                    .inspector
                    .apply(Command::Lesson(LessonCommand::GoToStep(step)));
                window.settle();
                window.finish_checking();
                window.assert_nothing_is_clipped(&format!(
                    "lesson {}, step {}, {width} wide",
                    number + 1,
                    step + 1
                ));
                let said =
                    &window.harness.state().inspector.tour.as_ref().unwrap().said.to_string();
                assert!(!said.contains(". ") && !said.contains("? "), "{said}");
            }
        }
    }
}

#[test]
fn the_subject_fills_the_stage_and_each_byte_holds_its_place() {
    let mut window = Window::presenting(1, 1024.0, 768.0);
    let ink_of = |window: &Window, wanted: &str| {
        window.drawn_texts().into_iter().find(|drawn| drawn.0 == wanted).unwrap().1
    };
    let first = ink_of(&window, "E2");
    let pill = window.harness.output().shapes.iter().find_map(|clipped| match &clipped.shape {
        Shape::Rect(pill) if pill.corner_radius.nw == 6 && pill.fill.is_opaque() => Some(pill.rect),
        _ => None,
    });
    let height = pill.unwrap().bottom() * window.harness.ctx.pixels_per_point() - first.top();
    assert!(height >= 220.0, "{height}");
    for _ in 0..3 {
        window.key(Key::ArrowRight);
        assert_eq!(ink_of(&window, "E2"), first);
    }
    window.assert_shows(&["you see: â‚¬; bytes: E2 82 AC; it says: €"]);
}

#[test]
fn a_small_window_clips_nothing() {
    let mut window = Window::new();
    window.resize(900.0, 600.0);
    window.assert_nothing_is_clipped("the empty window");
    window.paste("à¤¬à¤¾à¤¸à¤®à¤¤à¥€ â‚¹25");
    window.assert_nothing_is_clipped("a paste");
    let path = window.write("a.csv", "name,city\nJosÃ©,KÃ¶ln\nM\u{FFFD}ller,Lyon\n");
    window.open(&path);
    window.click("Issues");
    window.assert_nothing_is_clipped("a review");
}

#[test]
fn six_ordinary_columns_need_no_scrolling() {
    let row = "2025-0412,JosÃ© MuÃ±oz de la Fuente,jose.munoz@example.com,Santiago de Compostela,\"1,250.00\",17.03.2025\n";
    let window =
        Window::with_file("a.csv", format!("order,customer,email,city,amount,date\n{row}"));
    window.assert_shows(&["What happened", "17.03.2025"]);
    window.assert_nothing_is_clipped("a table");
}

#[test]
fn panels_start_folded_with_nothing_to_say_and_tabs_appear_where_they_apply() {
    let mut window = Window::with_file("a.txt", "thé");
    window.assert_shows(&["Unfold Read as", "Unfold Evidence"]);
    let tabs: Vec<_> = window.harness.get_all_by_role(Role::Tab).map(|tab| name(&tab)).collect();
    assert_eq!(tabs, ["Bytes", "Text"]);
    window.click("LATIN SMALL LETTER E WITH ACUTE");
    window.assert_shows(&["Bytes here"]);
}

#[test]
fn a_folded_panel_and_the_position_are_remembered() {
    let mut window = Window::new();
    window.paste("cafÃ©");
    window.click("Fold the right panel");
    let viewport = window.harness.input_mut().viewports.entry(egui::ViewportId::ROOT).or_default();
    viewport.outer_rect = Some(Rect::from_min_size(egui::pos2(-300.0, 40.0), vec2(1280.0, 800.0)));
    window.settle();
    window.harness.state_mut().remember_window();
    let mut next = Window::in_folder(Rc::clone(&window.folder));
    next.paste("cafÃ©");
    next.assert_shows(&["Unfold Evidence", "Try another pair"]);
    assert_eq!(next.harness.state().inspector.settings.window.unwrap().position, Some([-300, 40]));
}

#[test]
fn tab_moves_in_reading_order() {
    let mut window = Window::new();
    window.click("2. How mojibake");
    (0..5).for_each(|_| window.press(Modifiers::ALT, Key::ArrowRight));
    window.key(Key::F10);
    let mut stops = vec![window.focused()];
    while stops.len() == 1 || stops[stops.len() - 1].0 != "File" {
        window.key(Key::Tab);
        stops.push(window.focused());
    }
    let wanted = [
        "File",
        "Paste",
        "Export…",
        "What happened",
        "Try another pair…",
        "It should say",
        "Bytes",
        "Original bytes",
        "As stored",
        "Content-Type",
        "Present",
        "Leave",
        "Back",
        "Next",
    ];
    let names: Vec<_> = stops.iter().map(|stop| stop.0.as_str()).collect();
    let mut later = names.iter();
    assert!(wanted.iter().all(|name| later.any(|stop| stop == name)), "{names:#?}");
    assert!(names.iter().all(|name| !name.is_empty()), "{stops:#?}");
    window.press(Modifiers::SHIFT, Key::Tab);
    assert_eq!(window.focused().0, "Next");
}

#[test]
fn right_to_left_text_keeps_its_direction_where_it_is_typed() {
    let mut window = Window::new();
    window.click("Playground");
    window.fill("Type anything", "שלום עולם");
    let field = window.harness.get_by_role_and_label(Role::TextInput, "Type anything").rect();
    let texts = window.drawn_texts();
    let [first, second] = ["שלום", "עולם"].map(|word| {
        texts.iter().rfind(|drawn| drawn.0 == word && field.intersects(drawn.1)).unwrap().1
    });
    assert!(
        second.right() < first.left() && field.right() - first.right() < 12.0,
        "{first} {second} {field}"
    );
    // A click to the right of the first word is a click before it.
    window.harness.hover_at(first.right_center());
    for pressed in [true, false] {
        window.harness.event(egui::Event::PointerButton {
            pos: first.right_center(),
            button: egui::PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
        window.settle();
    }
    window.type_text("ו");
    assert_eq!(window.harness.state().inspector.playground.text, "ושלום עולם");
}
