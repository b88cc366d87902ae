//! Lets `ureq` fetch from careless servers. It has no setting for that, so we read each head as it
//! arrives, and hand on only what says where the body ends.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use ureq::unversioned::transport::{Buffers, ConnectionDetails, Connector, NextTimeout, Transport};

use super::PATIENCE;
use crate::base::job::lock;
use crate::read::input::response::{self, Arrival, Hop};

/// Wraps each connection, and keeps the latest head that came over one.
#[derive(Clone, Debug, Default)]
pub(super) struct HeadReader {
    head: Arc<Mutex<Option<Hop>>>,
    /// The site to ask a proxy for. `ureq` can only ask for a tunnel, which most allow for TLS alone.
    pub proxied_origin: Option<String>,
}

impl HeadReader {
    pub fn replace(&self, head: Option<Hop>) -> Option<Hop> {
        std::mem::replace(&mut lock(&self.head), head)
    }
}

impl<Inner: Transport> Connector<Inner> for HeadReader {
    type Out = Connection<Inner>;

    fn connect(
        &self,
        _: &ConnectionDetails,
        inner: Option<Inner>,
    ) -> Result<Option<Self::Out>, ureq::Error> {
        Ok(inner.map(|inner| Connection { inner, heads: self.clone(), has_head: false }))
    }
}

#[derive(Debug)]
pub(super) struct Connection<Inner> {
    inner: Inner,
    heads: HeadReader,
    has_head: bool,
}

impl<Inner: Transport> Connection<Inner> {
    /// Gives whether there is no more to wait for: the final head has come, or what is no HTTP.
    fn tidy_head(&mut self) -> bool {
        let buffers = self.inner.buffers();
        loop {
            let input = buffers.input();
            let input = &input[input.len() - input.trim_ascii_start().len()..];
            if !b"HTTP/".starts_with(&input[..input.len().min(5)]) {
                return true;
            }
            if [&b"\n\n"[..], b"\n\r\n"]
                .iter()
                .all(|end| memchr::memmem::find(input, end).is_none())
            {
                return buffers.input_append_buf().is_empty();
            }
            let Some((hop, len)) = response::head(input, Arrival::Fetched) else { return true };
            let is_final = hop.status >= 200;
            let kept =
                [if is_final { framing(&hop) } else { String::new() }.as_bytes(), &input[len..]]
                    .concat();
            buffers.input_consume(buffers.input().len());
            let Some(room) = buffers.input_append_buf().get_mut(..kept.len()) else { return true };
            room.copy_from_slice(&kept);
            buffers.input_appended(kept.len());
            if is_final {
                self.heads.replace(Some(hop));
                return true;
            }
        }
    }
}

/// A strict head with the status of `hop`, and its word on the body's length.
fn framing(hop: &Hop) -> String {
    let is_chunked = hop
        .header("transfer-encoding")
        .is_some_and(|codings| codings.to_lowercase().contains("chunked"));
    let length = hop
        .header("content-length")
        .and_then(|lengths| lengths.split(',').next()?.trim().parse::<u64>().ok());
    let header = match length {
        _ if is_chunked => "transfer-encoding: chunked\r\n".into(),
        Some(length) => format!("content-length: {length}\r\n"),
        None => String::new(),
    };
    format!("HTTP/1.1 {} \r\n{header}\r\n", hop.status)
}

impl<Inner: Transport> Transport for Connection<Inner> {
    fn buffers(&mut self) -> &mut dyn Buffers {
        self.inner.buffers()
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), ureq::Error> {
        let origin = self.heads.proxied_origin.take().unwrap_or_default();
        let output = self.inner.buffers().output();
        if let Some(rest) = output[..amount].strip_prefix(b"GET ").filter(|_| !origin.is_empty()) {
            let request = [b"GET ", origin.as_bytes(), rest].concat();
            let too_long = || std::io::Error::from(std::io::ErrorKind::InvalidInput);
            output.get_mut(..request.len()).ok_or_else(too_long)?.copy_from_slice(&request);
            return self.inner.transmit_output(request.len(), timeout);
        }
        self.inner.transmit_output(amount, timeout)
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, ureq::Error> {
        let start = Instant::now();
        loop {
            let has_more = self.inner.await_input(timeout)?;
            self.has_head = self.has_head || self.tidy_head();
            if self.has_head || !has_more {
                return Ok(has_more);
            }
            if start.elapsed() > PATIENCE {
                return Err(ureq::Error::Timeout(timeout.reason));
            }
        }
    }

    fn is_open(&mut self) -> bool {
        self.inner.is_open()
    }

    fn is_tls(&self) -> bool {
        self.inner.is_tls()
    }
}
