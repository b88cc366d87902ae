//! Asking for an address, and the headers to send with it.

use egui::{Context, Id, Modal, ScrollArea, TextEdit, Ui};

use crate::identify::request::{Request, Target};
use crate::read::input::{self, CurlFault, CurlLine, HeaderFault, RequestHeader};
use crate::window::state::Command;
use crate::window::ui::theme::Palette;
use crate::window::ui::{Outbox, text_box, widgets};

/// A longer paste is a script or a log that only starts with such a line.
const LONGEST_LINE: usize = 64 << 10;

/// What was typed is kept while the window is open, so that a slip can be corrected, and never stored.
/// Headers are not shown a second time, since the window may be on a projector by then.
#[derive(Default)]
pub struct UrlDialog {
    pub is_showing: bool,
    wants_focus: bool,
    address: String,
    headers: String,
    /// Those of the last time, and their site. They go there again unless others are typed.
    kept: Option<(url::Origin, String)>,
    /// The site that the headers came for, or were last sent to. They are cleared for any other.
    site: Option<url::Origin>,
    curl_fault: Option<CurlFault>,
}

impl UrlDialog {
    pub fn ask(&mut self) {
        (self.is_showing, self.wants_focus, self.curl_fault) = (true, true, None);
        if !self.headers.trim().is_empty() {
            self.kept = self.typed_site().zip(Some(std::mem::take(&mut self.headers)));
            self.site = None;
        }
    }

    /// Fills the dialog from `text` and shows it, if that is a cURL line.
    pub fn take_curl(&mut self, text: &str) -> bool {
        let Some(line) =
            CurlLine::parse(text).filter(|_| text.contains("://") && text.len() < LONGEST_LINE)
        else {
            return false;
        };
        self.ask();
        self.kept = None;
        (self.address, self.headers, self.curl_fault) = match line {
            Ok(line) => (line.url, line.headers.join("\n"), None),
            Err(fault) => (String::new(), String::new(), Some(fault)),
        };
        self.site = self.typed_site();
        true
    }

    pub fn show(&mut self, ctx: &Context, out: &mut Outbox) {
        if self.is_showing {
            let modal = Modal::new(Id::unique("url")).frame(widgets::dialog_frame(ctx));
            self.is_showing = !modal.show(ctx, |ui| self.contents(ui, out)).should_close();
        }
    }

    fn url(&self) -> String {
        let address = self.address.trim();
        if input::is_url(address) { address.into() } else { format!("https://{address}") }
    }

    fn typed_site(&self) -> Option<url::Origin> {
        url::Url::parse(&self.url()).ok().map(|url| url.origin())
    }

    fn kept_headers(&self) -> Option<&String> {
        let (site, headers) = self.kept.as_ref().filter(|_| self.headers.trim().is_empty())?;
        (self.typed_site().as_ref() == Some(site)).then_some(headers)
    }

    fn request(&self) -> Result<Request, HeaderFault> {
        let headers = self.kept_headers().unwrap_or(&self.headers);
        let lines = headers.lines().filter(|line| !line.trim().is_empty());
        Ok(Request {
            headers: lines.map(RequestHeader::parse).collect::<Result<_, _>>()?,
            ..Request::new(Target::Url(self.url()))
        })
    }

    fn contents(&mut self, ui: &mut Ui, out: &mut Outbox) {
        ui.set_width(560.0);
        ui.heading("Open a URL");
        ui.label("For a page behind a login, choose “Copy as cURL” in your browser's Network tab and paste that here. It is read, and never run.");
        let field = widgets::field(&mut self.address, "https://example.com/page")
            .desired_width(f32::INFINITY);
        let field = text_box::add(ui, field).accessible_name("URL");
        if field.changed() && !self.take_curl(&self.address.clone()) {
            self.curl_fault = None;
            if self.site.is_some() && self.site != self.typed_site() {
                (self.site, self.headers) = (None, String::new());
            }
        }
        if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            widgets::focus_and_select(&field, &self.address);
        }
        let label = ui.weak(
            "Headers to send, one a line. They are not saved, and cookies go only to this site.",
        );
        ScrollArea::vertical().max_height(150.0).show(ui, |ui| {
            let headers = TextEdit::multiline(&mut self.headers)
                .hint_text(egui::RichText::new("Cookie: name=value").italics())
                .desired_rows(3)
                .desired_width(f32::INFINITY);
            text_box::add(ui, headers).labelled_by(label.id).accessible_name("Headers");
        });
        if self.kept_headers().is_some() {
            ui.horizontal_wrapped(|ui| {
                ui.label("The headers that you gave for this site are sent again.");
                if ui.button("Forget them").clicked() {
                    self.kept = None;
                }
            });
        }
        let request = self.request();
        let fault = self
            .curl_fault
            .map(|fault| fault.to_string())
            .or(request.as_ref().err().map(ToString::to_string));
        if let Some(fault) = fault {
            ui.colored_label(Palette::of(ui).red.ink, fault);
        }
        let request = request.ok().filter(|_| !self.address.trim().is_empty());
        ui.horizontal(|ui| {
            let is_submitted = widgets::submitted(ui, &field);
            let is_clicked =
                ui.add_enabled(request.is_some(), widgets::primary_button(ui, "Open")).clicked();
            if let Some(request) = request.filter(|_| is_clicked || is_submitted) {
                self.site = self.typed_site();
                out.send(Command::Open(vec![request]));
                ui.close();
            } else if is_submitted {
                field.request_focus();
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
    }
}
