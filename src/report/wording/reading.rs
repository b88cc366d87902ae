//! Words for where an input came from, and for why it could not be read.

use std::fmt;

use crate::base::job::{Cancelled, Crashed};
use crate::read::container::MemberKind;
use crate::read::error::{
    FetchFault, FileChange, HostFault, Packing, ReadCause, ReadError, TlsFault,
};
use crate::read::input::{Unwrapping, WideFault};
use crate::read::source::Origin;
use crate::read::source::spelled::Notation;
use crate::report::phrase;

impl Origin {
    pub fn full_name(&self) -> String {
        match self {
            _ if let Some(file) = self.dbase_file() => file.full_name(),
            Self::File(path) => path.display().to_string(),
            // A query or a parameter can hold a token.
            Self::Url(url) => url.split(['?', '#', ';']).next().unwrap_or_default().into(),
            Self::StandardInput => "standard input".into(),
            Self::PastedText => "pasted text".into(),
            Self::PastedBytes => "pasted bytes".into(),
            Self::Bundled(name) => name.clone(),
            Self::Member { container, .. } => {
                format!("{}/{}", container.full_name(), self.short_name())
            }
        }
    }

    pub fn short_name(&self) -> String {
        match self {
            _ if let Some(file) = self.dbase_file() => file.short_name(),
            Self::File(path) => path.file_name().unwrap_or_default().display().to_string(),
            Self::Member { name, kind: MemberKind::Response, .. } => {
                Self::Url(name.clone()).full_name()
            }
            Self::Member { name, .. } => name.clone(),
            _ => self.full_name(),
        }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.origin.as_deref().map_or("that address".into(), Origin::full_name);
        write!(formatter, "cannot read {name}: {}", self.cause)
    }
}

impl fmt::Display for ReadCause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::System(error) => phrase::cause(error),
            Self::Device => "it is a device, not a file".into(),
            Self::Cancelled => Cancelled.to_string(),
            Self::Changed => "another program has changed it since it was opened. Open it again once that program is done, or work on a copy".into(),
            Self::TooLarge { limit } => too_large("is", *limit),
            Self::UnpacksTooLarge { limit } => too_large("unpacks to", *limit),
            Self::TooDamaged(packing) => format!("it is {packing} data, but too damaged to unpack"),
            Self::Fetch(fault) => fault.to_string(),
            Self::Container(fault) => fault.to_string(),
            Self::ErrorPage(status) => format!("the server answered “{status}”, so this is not the text that was asked for"),
        })
    }
}

fn too_large(verb: &str, limit: u64) -> String {
    format!(
        "it {verb} more than the size limit of {}. Raise that in the File menu or with --max-size",
        phrase::size(limit)
    )
}

impl fmt::Display for FetchFault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const ONLY_HTTP: &str = "and only http and https are opened";
        formatter.write_str(&match self {
            Self::InvalidUrl(fault) => format!("it is no valid URL ({fault})"),
            Self::InvalidRedirect(fault) => format!("it redirects to no valid URL ({fault})"),
            Self::OtherScheme(scheme) => format!("it is an {scheme} address, {ONLY_HTTP}"),
            Self::RedirectToOtherScheme(scheme) => {
                format!("it redirects to an {scheme} address, {ONLY_HTTP}")
            }
            Self::TooManyRedirects(most) => format!("it redirects more than {most} times"),
            Self::UnusableProxy(variable) => {
                format!("{variable} names no http or https proxy, and Mojiscope can use no other")
            }
            Self::Host(host, fault) => explain_host(fault, host),
        })
    }
}

fn explain_host(fault: &HostFault, host: &str) -> String {
    match fault {
        HostFault::Unknown => {
            format!("DNS has no address for {host}. Check the name and your connection")
        }
        HostFault::Silent(waited) => {
            format!("{host} did not answer for {} seconds", waited.as_secs())
        }
        HostFault::Refused => {
            format!("{host} refused the connection. Check the port, and that the server is running")
        }
        HostFault::ClosedEarly => {
            format!("{host} closed the connection before the end of its answer")
        }
        HostFault::NotHttp(fault) => format!("the answer from {host} is not valid HTTP ({fault})"),
        HostFault::NoTunnel(answer) => format!("the proxy would not connect to {host} ({answer})"),
        HostFault::Tls(fault) => explain_tls(fault, host),
        HostFault::Connection(error) => {
            format!("the connection to {host} failed: {}", phrase::cause(error))
        }
    }
}

fn explain_tls(fault: &TlsFault, host: &str) -> String {
    let cause = match fault {
        TlsFault::Expired => "its certificate has expired",
        TlsFault::OtherName => "its certificate is for another name",
        TlsFault::Untrusted => "this computer does not trust its certificate",
        TlsFault::NotSpoken => "it does not speak TLS on that port, so try http://",
        TlsFault::Other(words) => words,
    };
    format!("the secure (TLS) connection to {host} failed: {cause}")
}

/// Completes "The file has been …".
impl fmt::Display for FileChange {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Gone => "deleted or moved",
            Self::Replaced => "replaced",
            Self::CutShort => "cut short",
            Self::AddedTo => "added to",
            Self::Rewritten => "rewritten",
        })
    }
}

impl fmt::Display for Unwrapping {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::DecodedByBrowser => {
                "The browser had already decoded this body, so its original bytes are gone.".into()
            }
            Self::SheetAsTable => {
                "The sheet's cells are read as a table, with numbers and dates in plain form."
                    .into()
            }
            Self::Mended(WideFault::LineEndsAdded) => "This UTF-16 had a byte added before each line feed, as by a transfer in text mode. It is read without those bytes.".into(),
            Self::Mended(WideFault::ReadAsBytes(console)) => format!("This UTF-16 was read byte by byte as {console} and saved again, as PowerShell does. It is read as the UTF-16 that it was."),
            Self::TrailerSkipped(len) => format!("{} after the end of the gzip stream were skipped, as browsers skip them.", phrase::size(*len)),
            &Self::Dbase { deleted, cut, binary, starred, uncounted, .. } => {
                let notes = [
                    (deleted, "deleted record", "left out"),
                    (cut, "letter", "lost, since the width of a field cuts it in half"),
                    (binary, "binary value", "left out, as a picture or the like"),
                    (starred, "number", "left empty, since the file has only stars there: no value, or one that was too wide"),
                    (uncounted, "record", "kept that the file's own count leaves out, as after a crash"),
                ];
                let notes = notes.iter().filter(|(amount, ..)| *amount > 0);
                let said = notes.map(|(amount, noun, fate)| format!(" {} {fate}.", phrase::count(*amount, noun)));
                "The dBase records are read as a table.".to_owned() + &said.collect::<String>()
            }
            Self::Joined => "The body's chunks were joined.".into(),
            Self::AlreadyJoined => "The body was sent in chunks, and is already joined.".into(),
            Self::Unpacked { packing, before, after } => format!(
                "{} of {packing} were unpacked to {}.",
                phrase::size(*before),
                phrase::size(*after)
            ),
            Self::AlreadyUnpacked(packing) => {
                format!("The body was sent as {packing}, and is already unpacked.")
            }
        })
    }
}

impl fmt::Display for Packing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Gzip => "gzip",
            Self::Deflate => "deflate",
            Self::Brotli => "Brotli",
            Self::Zstd => "zstd",
        })
    }
}

/// Completes "This looks like …".
impl fmt::Display for Notation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::HexDump => "a hex dump",
            Self::Hex => "hex",
            Self::Escaped => "escaped bytes",
            Self::Percent => "percent-encoding",
            Self::Base64 => "base64",
        })
    }
}

impl fmt::Display for Cancelled {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("cancelled")
    }
}

impl fmt::Display for Crashed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(
            "Mojiscope hit an internal fault and stopped that task. Your data is unchanged.",
        )
    }
}
