//! Which proxy a URL goes through, by the variables that curl reads.

use std::net::IpAddr;

use url::{Host, Url};

use crate::read::error::FetchFault;

/// `variable` gives the environment. This machine itself is never reached through a proxy.
pub(super) fn for_url(
    url: &Url,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<Option<Url>, FetchFault> {
    let first = |names: &[&'static str]| {
        names.iter().find_map(|&name| Some((name, variable(name).filter(|set| !set.is_empty())?)))
    };
    // In a CGI program, HTTP_PROXY is whatever a visitor has sent as a header.
    let own: &[_] = match url.scheme() {
        "http" => &["http_proxy"],
        _ => &["https_proxy", "HTTPS_PROXY"],
    };
    let exceptions = first(&["no_proxy", "NO_PROXY"]).unwrap_or_default().1;
    let is_direct = url.host().is_none_or(|host| {
        is_local(&host) || exceptions.split([',', ' ', '\t']).any(|entry| covers(entry, &host))
    });
    let found = first(own).or_else(|| first(&["all_proxy", "ALL_PROXY"]));
    let Some((name, address)) = found.filter(|_| !is_direct) else { return Ok(None) };
    let scheme = if address.contains("://") { "" } else { "http://" };
    match Url::parse(&format!("{scheme}{}", address.trim())) {
        Ok(proxy) if ["http", "https"].contains(&proxy.scheme()) => Ok(Some(proxy)),
        // Going round it would show the user's own address to the site.
        _ => Err(FetchFault::UnusableProxy(name)),
    }
}

fn address(host: &Host<&str>) -> Option<IpAddr> {
    match *host {
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.into()),
        Host::Domain(_) => None,
    }
}

fn is_local(host: &Host<&str>) -> bool {
    address(host).map_or(*host == Host::Domain("localhost"), |address| address.is_loopback())
}

/// An `entry` is `*`, a domain with all that is under it, an address or a network.
fn covers(entry: &str, host: &Host<&str>) -> bool {
    if entry == "*" {
        return true;
    }
    let Some(own) = address(host) else {
        let domain = entry.trim_start_matches('*').trim_matches('.').to_lowercase();
        let own = format!(".{}", host.to_string().trim_end_matches('.'));
        return !domain.is_empty() && own.ends_with(&format!(".{domain}"));
    };
    let (network, bits) = entry.split_once('/').unwrap_or((entry, "128"));
    let shared_bits = match (own, network.trim_matches(['[', ']']).parse()) {
        (IpAddr::V4(own), Ok(IpAddr::V4(other))) => {
            (u128::from(own.to_bits() ^ other.to_bits()) << 96).leading_zeros()
        }
        (IpAddr::V6(own), Ok(IpAddr::V6(other))) => {
            (own.to_bits() ^ other.to_bits()).leading_zeros()
        }
        _ => return false,
    };
    bits.parse().is_ok_and(|bits| shared_bits >= bits)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(url: &str, environment: &str) -> Result<Option<String>, FetchFault> {
        let variable = |name: &str| {
            environment
                .split('|')
                .find_map(|set| set.strip_prefix(&format!("{name}=")))
                .map(Into::into)
        };
        Ok(for_url(&url.parse().unwrap(), variable)?.map(|proxy| proxy.host_str().unwrap().into()))
    }

    #[test]
    fn each_scheme_has_its_own_variable() {
        for (url, environment, proxy) in [
            ("http://a.test", "https_proxy=s|HTTP_PROXY=u", None),
            ("http://a.test", "https_proxy=s|http_proxy=p:81|all_proxy=all", Some("p")),
            ("https://a.test", "http_proxy=p|HTTPS_PROXY=http://s", Some("s")),
            ("https://a.test", "https_proxy=|ALL_PROXY=all", Some("all")),
            ("http://localhost", "http_proxy=p", None),
        ] {
            assert_eq!(chosen(url, environment).unwrap().as_deref(), proxy, "{environment}");
        }
        assert!(chosen("http://a.test", "all_proxy=socks5://s:1080").is_err());
    }

    #[test]
    fn no_proxy_covers_domains_and_networks() {
        for (host, entries, is_direct) in [
            ("www.a.test", "b.test, A.test", true),
            ("a.test", ".a.test", true),
            ("nota.test", "a.test", false),
            ("a.test", "*", true),
            ("192.0.2.7", "192.0.2.0/24", true),
            ("192.0.2.7", "192.0.2.7", true),
            ("192.0.2.7", "192.0.2.6,192.0.2.8/29,2.7", false),
            ("[2001:db8::1]", "2001:db8::/32", true),
        ] {
            let found =
                chosen(&format!("http://{host}"), &format!("http_proxy=p|no_proxy={entries}"));
            assert_eq!(found.unwrap().is_none(), is_direct, "{host} with {entries}");
        }
    }
}
