//! The window on large files beside small ones. It times our work, and not the graphics driver's.

mod support;

use std::path::Path;
use std::time::Instant;

use egui::{Event, Key, Modifiers, MouseWheelUnit, TouchPhase, pos2, vec2};
use mojiscope::internals::Headless;
use support::{ALL, fill, is_wanted, table};

const VIEWS: [(&str, Key); 5] = [
    ("Bytes", Key::Num1),
    ("Text", Key::Num2),
    ("Table", Key::Num3),
    ("Issues", Key::Num4),
    ("Clients", Key::Num6),
];
const FRAMES: usize = 60;

fn press(modifiers: Modifiers, key: Key) -> Vec<Event> {
    [true, false]
        .map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
        .into()
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

fn median(times: impl Iterator<Item = f64>) -> f64 {
    let mut times: Vec<_> = times.collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn opened(path: &Path) -> Headless {
    let mut window = Headless::opening(path);
    while !window.shows_input() {
        window.frame(Vec::new());
    }
    window
}

/// As at 60 frames a second, so that background work gets its turn.
fn timed(window: &mut Headless, events: Vec<Event>) -> f64 {
    std::thread::sleep(std::time::Duration::from_millis(16));
    milliseconds(|| _ = window.frame(events))
}

fn wheel(frame: usize) -> Vec<Event> {
    let delta = vec2(0.0, if frame < FRAMES * 2 / 3 { -30.0 } else { 30.0 });
    vec![Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta,
        phase: TouchPhase::Move,
        source: egui::MouseWheelSource::Wheel,
        modifiers: Modifiers::NONE,
    }]
}

/// The median frame while scrolling, and while switching encoding.
fn frames(window: &mut Headless, view: Key) -> [f64; 2] {
    window.frame(
        [press(Modifiers::COMMAND, view), vec![Event::PointerMoved(pos2(600.0, 600.0))]].concat(),
    );
    let mut timed = |events| timed(window, events);
    let scrolling = median((0..FRAMES).map(wheel).map(&mut timed));
    let arrows = [Key::ArrowDown, Key::ArrowDown, Key::ArrowUp, Key::ArrowUp]
        .into_iter()
        .cycle()
        .take(FRAMES);
    [scrolling, median(arrows.map(|key| press(Modifiers::ALT, key)).map(timed))]
}

fn report(name: &str, [small, large]: [f64; 2]) {
    println!("{name}: {large:.1} ms, {:.2} times the small file's {small:.1} ms", large / small)
}

/// One row in ten is garbled, and one in fifty has lost a letter.
fn customers(rows: usize) -> String {
    let row = |number| match number % 50 {
        7 => format!("{number},M\u{FFFD}ller {number},Bonn\n"),
        8 => format!("{number},Müller,Bonn\n"),
        place if place % 10 == 0 => format!("{number},JosÃ© {number},Madrid\n"),
        _ => format!("{number},Ana Silva,Porto\n"),
    };
    std::iter::once("id,name,city\n".into()).chain((0..rows).map(row)).collect()
}

/// The median and the slowest frame while answering questions, and while scrolling the issues.
fn reviewing(path: &Path) -> [[f64; 2]; 2] {
    let mut window = opened(path);
    let keys =
        |frame: usize| press(Modifiers::NONE, [Key::Enter, Key::K, Key::ArrowDown][frame % 3]);
    [keys as fn(usize) -> Vec<Event>, wheel].map(|events| {
        window.frame(
            [press(Modifiers::NONE, Key::F9), vec![Event::PointerMoved(pos2(600.0, 500.0))]]
                .concat(),
        );
        // The frames in which the lists arrive count too.
        let mut times = Vec::new();
        for frame in 0.. {
            if frame > 2 && !window.is_busy() {
                break;
            }
            times.push(timed(&mut window, Vec::new()));
        }
        let acting: Vec<_> = (0..FRAMES).map(|frame| timed(&mut window, events(frame))).collect();
        [
            median(acting.iter().copied()),
            times.into_iter().skip(2).chain(acting).fold(0.0, f64::max),
        ]
    })
}

fn review(folder: &Path) {
    let [small, large] = [5_000, 1_000_000].map(|rows| {
        let path = folder.join(format!("{rows}.csv"));
        fill(&path, customers(rows).as_bytes(), 1);
        reviewing(&path)
    });
    for ((name, small), large) in
        ["Issues, answering", "Issues, scrolling"].into_iter().zip(small).zip(large)
    {
        report(name, [small[0], large[0]]);
        report(&format!("{name}, slowest frame"), [small[1], large[1]]);
    }
}

/// Milliseconds to the verdict and the first repairs. Then, while the scan runs, the median and the
/// slowest frame of scrolling, of accepting a repair, and of switching the encoding.
fn while_scanning(path: &Path) -> (f64, [[f64; 2]; 3]) {
    let (start, mut window) = (Instant::now(), opened(path));
    while window.repairs_found() == 0 {
        timed(&mut window, Vec::new());
    }
    let first = start.elapsed().as_secs_f64() * 1e3;
    window.frame(vec![Event::PointerMoved(pos2(600.0, 600.0))]);
    let mut measure = |act: &dyn Fn(&mut Headless, usize) -> f64| {
        let times: Vec<_> = (0..FRAMES / 2).map(|frame| act(&mut window, frame)).collect();
        [median(times.iter().copied()), times.into_iter().fold(0.0, f64::max)]
    };
    let scrolling = measure(&|window, frame| timed(window, wheel(frame)));
    let accepting = measure(&|window, frame| {
        milliseconds(|| window.accept_or_reject(frame)) + timed(window, Vec::new())
    });
    let switching = measure(&|window, frame| {
        timed(window, press(Modifiers::ALT, [Key::ArrowDown, Key::ArrowUp][frame % 2]))
    });
    (first, [scrolling, accepting, switching])
}

fn garbled_table(folder: &Path) {
    let [small, large] = [300, 1_000_000].map(|rows| {
        let path = folder.join("garbled.csv");
        fill(&path, table(&ALL, rows, true).as_bytes(), if rows > 300 { 100_000_000 } else { 1 });
        while_scanning(&path)
    });
    report("verdict and first repairs", [small.0, large.0]);
    for (name, (small, large)) in ["scrolling", "accepting a repair", "switching encoding"]
        .into_iter()
        .zip(small.1.into_iter().zip(large.1))
    {
        report(name, [small[0], large[0]]);
        report(&format!("{name}, slowest frame"), [small[1], large[1]]);
    }
}

fn main() {
    let folder = tempfile::tempdir().expect("there is a scratch folder");
    for (name, part) in
        [("garbled", garbled_table as fn(&Path)), ("review", review), ("views", views)]
    {
        if is_wanted(name) {
            part(folder.path());
        }
    }
}

fn views(folder: &Path) {
    let (rows, paths) =
        (table(&ALL, 100_000, true), ["small.csv", "large.csv"].map(|name| folder.join(name)));
    let make_small =
        |bytes: usize| fill(&paths[0], &rows.as_bytes()[..rows.floor_char_boundary(bytes)], 1);
    make_small(1 << 10);
    fill(&paths[1], rows.as_bytes(), 4 << 30);
    let first_frame = |path: &Path| {
        std::thread::sleep(std::time::Duration::from_millis(300));
        let mut window = None;
        milliseconds(|| window = Some(opened(path)))
    };
    report(
        "first painted bytes",
        paths.each_ref().map(|path| median((0..9).map(|_| first_frame(path)))),
    );
    // 1 KiB neither fills the Text and Table views nor scrolls in them.
    make_small(4 << 10);
    let [small, large] = paths.each_ref().map(|path| {
        let mut window = opened(path);
        VIEWS.map(|(_, key)| frames(&mut window, key))
    });
    for (((view, _), small), large) in VIEWS.into_iter().zip(small).zip(large) {
        report(&format!("{view}, scrolling"), [small[0], large[0]]);
        report(&format!("{view}, switching encoding"), [small[1], large[1]]);
    }
    let mut window = opened(&paths[0]);
    while window.frame(Vec::new()) && window.is_busy() {}
    let repaints =
        (0..110).map(|_| window.frame(Vec::new())).skip(10).filter(|&wanted| wanted).count();
    println!("{repaints} of 100 idle frames ask for another");
}
