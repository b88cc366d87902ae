//! Fetching a URL, keeping each hop's headers and the body as it was sent.

mod headers;
mod lenient;
mod proxy;

use std::io::{self, Read};
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use percent_encoding::percent_decode_str;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{Connector, DefaultConnector};
use url::{Position, Url};

pub use self::headers::RequestHeader;
use self::lenient::HeadReader;
use super::metered::Metered;
use super::response::Hop;
use super::without_credentials;
use crate::base::job::Progress;
use crate::read::error::{FetchFault, HostFault, ReadCause, ReadError, TlsFault};
use crate::read::source::{Origin, Source};

const MOST_REDIRECTS: usize = 10;
/// For each step: finding the host, connecting, the answer, and each wait for more of it.
const PATIENCE: Duration = Duration::from_secs(20);

pub(super) fn fetch(
    address: &str,
    headers: &[RequestHeader],
    limit: u64,
    progress: &Progress,
) -> Result<(Vec<Hop>, Source), ReadError> {
    let mut url = Url::parse(address).map_err(|fault| ReadError {
        origin: None,
        cause: ReadCause::Fetch(FetchFault::InvalidUrl(fault.to_string())),
    })?;
    let asked = without_credentials(url.as_str());
    let origin = Origin::Url(asked);
    let failure = |cause: ReadCause| ReadError::new(&origin, cause);
    let (mut hops, first_origin) = (Vec::new(), url.origin());
    loop {
        if !["http", "https"].contains(&url.scheme()) {
            let fault = if hops.is_empty() {
                FetchFault::OtherScheme
            } else {
                FetchFault::RedirectToOtherScheme
            };
            return Err(failure(ReadCause::Fetch(fault(url.scheme().into()))));
        }
        progress.report(0, 1).map_err(|_| failure(ReadCause::Cancelled))?;
        let sent = headers
            .iter()
            .filter(|header| header.suits_any_origin() || url.origin() == first_origin);
        let (head, response) = get(&url, sent.collect()).map_err(failure)?;
        let hop = Hop { url: Some(without_credentials(url.as_str())), ..head };
        let location = hop.location.clone().filter(|_| matches!(hop.status, 301..=303 | 307 | 308));
        hops.push(hop);
        let Some(location) = location else {
            if response.body().content_length().is_some_and(|len| len > limit) {
                return Err(failure(ReadCause::TooLarge { limit }));
            }
            let body = Metered {
                inner: BodyReader(response.into_body().into_reader(), &url),
                read: 0,
                limit,
                progress,
            };
            return Ok((hops, Source::from_stream(origin.clone(), body)?));
        };
        if hops.len() > MOST_REDIRECTS {
            return Err(failure(ReadCause::Fetch(FetchFault::TooManyRedirects(MOST_REDIRECTS))));
        }
        url = url.join(&location).map_err(|fault| {
            failure(ReadCause::Fetch(FetchFault::InvalidRedirect(fault.to_string())))
        })?;
    }
}

type HttpResponse = ureq::http::Response<ureq::Body>;

/// One request, through any proxy.
fn get(url: &Url, headers: Vec<&RequestHeader>) -> Result<(Hop, HttpResponse), ReadCause> {
    let proxy = proxy::for_url(url, |name| std::env::var(name).ok()).map_err(ReadCause::Fetch)?;
    let (mut heads, mut address) = (HeadReader::default(), without_credentials(url.as_str()));
    let (mut own_headers, mut tunnel) = (vec![("authorization", basic_credentials(url))], None);
    match &proxy {
        Some(proxy) if url.scheme() == "http" => {
            heads.proxied_origin = Some(url.origin().ascii_serialization());
            address = proxy.origin().ascii_serialization()
                + &url[Position::BeforePath..Position::AfterQuery];
            own_headers.push(("host", Some(url[Position::BeforeHost..Position::AfterPort].into())));
            own_headers.push(("proxy-authorization", basic_credentials(proxy)));
        }
        Some(proxy) => {
            tunnel = Some(ureq::Proxy::new(proxy.as_str()).map_err(|error| cause_of(error, proxy))?)
        }
        None => {}
    }
    let mut request = agent(tunnel, &heads).get(address);
    for header in &headers {
        request = request.header(&header.name, &header.value);
    }
    for (name, value) in own_headers {
        if let Some(value) = value.filter(|_| headers.iter().all(|given| given.name != name)) {
            request = request.header(name, value);
        }
    }
    let response = request.call().map_err(|error| match (cause_of(error, url), &proxy) {
        // The proxy is the only host that is looked up and connected to.
        (
            ReadCause::Fetch(FetchFault::Host(
                _,
                fault @ (HostFault::Unknown | HostFault::Refused),
            )),
            Some(proxy),
        ) => {
            let name = format!("the proxy {}", proxy.host_str().unwrap_or_default());
            ReadCause::Fetch(FetchFault::Host(name, fault))
        }
        (other, _) => other,
    })?;
    let unknown = || cause_at(url, HostFault::NotHttp("its status line is unknown".into()));
    Ok((heads.replace(None).ok_or_else(unknown)?, response))
}

/// `ureq` would send a URL's password without decoding it.
fn basic_credentials(url: &Url) -> Option<String> {
    let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    let bytes: Vec<_> = percent_decode_str(&pair).collect();
    (pair != ":")
        .then(|| format!("Basic {}", base64::engine::general_purpose::STANDARD.encode(bytes)))
}

fn agent(tunnel: Option<ureq::Proxy>, heads: &HeadReader) -> ureq::Agent {
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but builds with a C compiler alone"
    )]
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .proxy(tunnel)
        .http_status_as_error(false)
        .max_redirects(0)
        .user_agent(concat!("Mojiscope/", env!("CARGO_PKG_VERSION")))
        .accept_encoding("gzip, deflate, br, zstd")
        .timeout_resolve(Some(PATIENCE))
        .timeout_connect(Some(PATIENCE))
        .timeout_recv_response(Some(PATIENCE))
        .timeout_per_read(Some(PATIENCE));
    ureq::Agent::with_parts(
        config.build(),
        DefaultConnector::new().chain(heads.clone()),
        DefaultResolver::default(),
    )
}

/// A body whose errors name their cause.
struct BodyReader<'a, R>(R, &'a Url);

impl<R: Read> Read for BodyReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| io::Error::other(cause_of(error.into(), self.1)))
    }
}

fn cause_of(error: ureq::Error, url: &Url) -> ReadCause {
    let fault = match error {
        ureq::Error::HostNotFound => HostFault::Unknown,
        ureq::Error::Timeout(_) => HostFault::Silent(PATIENCE),
        ureq::Error::Rustls(fault) => HostFault::Tls(tls_fault(&fault)),
        ureq::Error::Protocol(fault) => HostFault::NotHttp(fault.to_string()),
        ureq::Error::ConnectProxyFailed(answer) => HostFault::NoTunnel(answer),
        ureq::Error::Io(fault) => connection_fault(fault),
        other => HostFault::Connection(Arc::new(other.into_io())),
    };
    cause_at(url, fault)
}

fn cause_at(url: &Url, fault: HostFault) -> ReadCause {
    ReadCause::Fetch(FetchFault::Host(url.host_str().unwrap_or_default().into(), fault))
}

fn connection_fault(error: io::Error) -> HostFault {
    const WINDOWS_HOST_NOT_FOUND: i32 = 11001;
    match (error.get_ref().and_then(|inner| inner.downcast_ref::<rustls::Error>()), error.kind()) {
        (Some(tls), _) => HostFault::Tls(tls_fault(tls)),
        (_, io::ErrorKind::ConnectionRefused) => HostFault::Refused,
        (_, io::ErrorKind::UnexpectedEof) => HostFault::ClosedEarly,
        // The standard library has no kind for a failed lookup.
        _ if error.to_string().contains("lookup address")
            || error.raw_os_error() == Some(WINDOWS_HOST_NOT_FOUND) =>
        {
            HostFault::Unknown
        }
        _ => HostFault::Connection(Arc::new(error)),
    }
}

fn tls_fault(error: &rustls::Error) -> TlsFault {
    use rustls::CertificateError::*;
    use rustls::Error::{InvalidCertificate, InvalidMessage};
    match error {
        InvalidCertificate(Expired | ExpiredContext { .. }) => TlsFault::Expired,
        InvalidCertificate(NotValidForName | NotValidForNameContext { .. }) => TlsFault::OtherName,
        InvalidCertificate(_) => TlsFault::Untrusted,
        InvalidMessage(_) => TlsFault::NotSpoken,
        other => TlsFault::Other(other.to_string()),
    }
}
