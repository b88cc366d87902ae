use egui::{Color32, ColorImage, ViewportCommand, ViewportId};

use super::*;

#[test]
fn the_playground_garbles_live_and_marks_what_an_encoding_cannot_hold() {
    let mut window = Window::new();
    window.click("Playground");
    window.fill("Type anything", "ñ₹");
    window.assert_shows(&["you see: â‚¹; bytes: E2 82 B9; it said: ₹", "it can be undone"]);
    window.click("Bring it back");
    window.assert_shows(&["brought back: ñ; bytes: C3 B1"]);
    window.click("Add a layer");
    window.assert_shows(&["you see: ÃƒÂ±;"]);
    window.click("Remove layer 2");
    window.click("Layer 1 is written as");
    window.enter("cp850");
    window.assert_shows(&[
        "IBM850 cannot hold ₹",
        "you see: ?; bytes: 3F; it said: ₹",
        "it cannot be undone",
    ]);
    window.click("Inspect the result");
    window.assert_shows(&["pasted text", "CURRENCY SIGN, bytes 0–1"]);
}

#[test]
fn the_chart_lights_the_bytes_of_the_text_and_selects_them() {
    let mut window = Window::with_file("a.txt", b"\xA4 10, s'il vous pla\xEEt, \xA4 20");
    window.click("Chart");
    for (picker, encoding) in [("Upper encoding", "iso-8859-15"), ("Lower encoding", "iso-8859-1")]
    {
        window.click(picker);
        window.enter(encoding);
    }
    window.assert_shows(&[
        "They differ in 8 bytes, of which this text uses 1",
        "Byte A4: EURO SIGN in ISO-8859-15; CURRENCY SIGN in ISO-8859-1. Used 2 times",
        "YEN SIGN in ISO-8859-1. Not used",
    ]);
    window.click("Byte EE");
    window.assert_shows(&["Selected: byte 19"]);
}

#[test]
fn presenting_magnifies_hides_the_panels_and_steps_by_arrow_keys() {
    let mut window = Window::new();
    window.click("1. Characters");
    window.key(Key::F5);
    assert!(window.harness.ctx.zoom_factor() > 1.4);
    window.assert_hides("Read as");
    window.assert_hides("Evidence");
    for key in [Key::ArrowRight, Key::PageDown, Key::ArrowRight, Key::ArrowLeft] {
        window.key(key);
    }
    window.assert_shows(&["Step 3 of 7", "C3 A9  ·  U+00E9"]);
    (0..5).for_each(|_| window.key(Key::ArrowRight));
    window.assert_shows(&["The answer: 4 bytes."]);
    window.key(Key::Escape);
    window.assert_shows(&["Unfold Read as", "Step 7 of 7"]);
    assert_eq!(window.harness.ctx.zoom_factor(), 1.0);
}

#[test]
fn the_view_is_cut_from_the_window_and_saved_as_a_png() {
    let mut window = Window::with_file("a.txt", "é");
    window.desktop.borrow_mut().picked = Some(window.path("slide.png"));
    let view = window.node("Bytes view").rect();
    window.harness.key_press_modifiers(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    let request = (0..10).find_map(|_| {
        window.harness.step();
        let commands = &window.harness.output().viewport_output[&ViewportId::ROOT].commands;
        commands.iter().find_map(|command| match command {
            ViewportCommand::Screenshot(request) => Some(request.clone()),
            _ => None,
        })
    });
    // With no renderer, the test stands in for one: each pixel tells where it is.
    let places = (0..1280 * 800)
        .map(|index| Color32::from_rgb((index % 1280) as u8, (index / 1280) as u8, 0));
    request.unwrap().complete(ColorImage::new([1280, 800], places.collect()).into());
    window.wait_for("slide.png");
    let file = std::io::Cursor::new(std::fs::read(window.path("slide.png")).unwrap());
    let mut picture = png::Decoder::new(file).read_info().unwrap();
    assert_eq!(picture.info().height, view.height() as u32);
    assert_eq!(
        picture.next_row().unwrap().unwrap().data()[..2],
        [view.left() as u8, view.top() as u8]
    );
}

#[test]
fn a_picture_of_the_bytes_holds_those_that_are_off_screen() {
    let picture_of = |text: String| {
        let mut window = Window::with_file("a.txt", text);
        window.desktop.borrow_mut().picked = Some(window.path("handout.png"));
        window.command("all the bytes");
        window.wait_for("handout.png");
        let file = std::io::Cursor::new(std::fs::read(window.path("handout.png")).unwrap());
        let mut picture = png::Decoder::new(file).read_info().unwrap();
        let mut pixels = vec![0; picture.output_buffer_size().unwrap()];
        picture.next_frame(&mut pixels).unwrap();
        (picture.info().height, pixels)
    };
    let [one, other] = ["é", "ü"].map(|last| picture_of("x".repeat(600) + last));
    assert!(one.0 > 1600, "{}", one.0);
    let first_difference =
        one.1.iter().zip(&other.1).position(|(one, other)| one != other).unwrap();
    assert!(first_difference > one.1.len() * 9 / 10);

    let mut window = Window::with_file("long.txt", "x".repeat(5000));
    window.command("all the bytes");
    window.assert_shows(&["select the part that you want"]);
}
