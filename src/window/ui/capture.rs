//! Taking a picture of the window, for slides.

use std::sync::{Arc, mpsc};

use egui::{ColorImage, Context, Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaptureArea {
    View,
    Window,
}

#[derive(Default)]
pub enum Capture {
    #[default]
    Idle,
    /// The menu that asked for it takes a few frames to go.
    Due {
        area: CaptureArea,
        frames: u8,
    },
    Asked(mpsc::Receiver<Option<Vec<u8>>>),
}

impl Capture {
    pub fn of(area: CaptureArea) -> Self {
        Self::Due { area, frames: 2 }
    }

    /// Gives the PNG once there is one. `view` is where the view was just drawn.
    pub fn poll(&mut self, ctx: &Context, view: Rect) -> Option<Result<Arc<[u8]>, &'static str>> {
        match self {
            Self::Idle => return None,
            Self::Due { frames: frames @ 1.., .. } => *frames -= 1,
            Self::Due { area, .. } => {
                let rect = if *area == CaptureArea::View { view } else { ctx.content_rect() };
                let (pixels, (sender, receiver)) = (rect * ctx.pixels_per_point(), mpsc::channel());
                ctx.request_screenshot(move |image| drop(sender.send(png(&image, pixels))));
                *self = Self::Asked(receiver);
            }
            Self::Asked(receiver) => match receiver.try_recv() {
                Err(mpsc::TryRecvError::Empty) => {}
                received => {
                    *self = Self::Idle;
                    return Some(
                        received
                            .ok()
                            .flatten()
                            .map(Arc::from)
                            .ok_or("the graphics driver gave no picture of the window"),
                    );
                }
            },
        }
        ctx.request_repaint();
        None
    }
}

pub fn png(image: &ColorImage, pixels: Rect) -> Option<Vec<u8>> {
    let whole = Rect::from_min_size(
        egui::Pos2::ZERO,
        egui::vec2(image.width() as f32, image.height() as f32),
    );
    let part = image.region(&Some(pixels.intersect(whole)).filter(Rect::is_positive)?, None);
    let colours: Vec<u8> =
        part.pixels().iter().flat_map(|pixel| [pixel.r(), pixel.g(), pixel.b()]).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, part.width() as u32, part.height() as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header().ok()?;
    writer.write_image_data(&colours).ok()?;
    writer.finish().ok()?;
    Some(file)
}
