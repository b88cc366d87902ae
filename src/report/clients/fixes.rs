//! Code to copy. `tools/checks/check_clients.py` runs it in the real clients.

use super::BodyFault;
use crate::identify::clients::{Client, Codec, Exchange, differences, python_reads_alike};
use crate::identify::evidence::{self, Media};
use crate::read::charset::Charset;
use crate::report::phrase;

pub(super) struct Fixes {
    pub fault: Option<BodyFault>,
    pub charset: Charset,
    /// The same, but gb18030 for a text that browsers read as GBK and stricter decoders do not.
    pub strict_charset: Charset,
    pub media: Media,
    /// A media type that is safe in any snippet.
    pub essence: String,
    /// Whether libraries take the web's label to mean what browsers do, for this text.
    pub has_safe_label: bool,
    file_name: String,
    /// The encoding of the body's BOM, if it has one.
    pub marked: Option<Charset>,
    codec: &'static Codec,
    /// `, errors="replace"` if the codec would otherwise raise.
    errors: &'static str,
    /// A comment, if no Python codec gives exactly the right text.
    caveat: String,
}

impl Fixes {
    pub fn new(exchange: &Exchange, fault: Option<BodyFault>) -> Self {
        let codec = Codec::nearest(&exchange.body, exchange.charset);
        let decoded = codec.decode(&exchange.body);
        let differing =
            decoded.as_ref().map_or(0, |decoded| differences(&decoded.text, &exchange.intended));
        let ladder = &exchange.document.ladder;
        let name = exchange.document.source().origin().file_name();
        Self {
            fault,
            has_safe_label: python_reads_alike(
                exchange.document,
                exchange.charset.name(),
                exchange.charset,
            ),
            charset: exchange.charset,
            strict_charset: match exchange.charset {
                gbk if gbk.name() == "GBK" && gbk.encode(&exchange.intended).is_none() => {
                    Charset::GB18030
                }
                other => other,
            },
            media: ladder.media,
            essence: ladder.safe_essence().into(),
            file_name: name.map_or("data.txt".into(), |name| name.display().to_string()),
            marked: evidence::signature(&exchange.body).map(|(charset, _)| charset),
            codec,
            errors: if decoded.is_some_and(|decoded| decoded.first_fault.is_some()) {
                ", errors=\"replace\""
            } else {
                ""
            },
            caveat: match differing {
                0 => String::new(),
                _ => format!(
                    "  # Python's nearest codec still differs in about {}",
                    phrase::count(differing as u64, "character")
                ),
            },
        }
    }

    pub fn for_client(&self, client: Client) -> String {
        match client.key {
            _ if self.needs_export() => self.convert(),
            "browser" => self.browser(),
            "browser-file" => self.browser_file(),
            "scrapy" => self.scrapy(),
            "requests" | "httpx" => self.set_encoding(),
            "aiohttp" => self.aiohttp(),
            "urllib" => self.urllib(),
            "beautifulsoup" => self.beautiful_soup(),
            "python-open" => self.open(),
            key => self.for_runtime(key).unwrap_or_else(|| self.convert()),
        }
    }

    pub fn needs_export(&self) -> bool {
        matches!(self.fault, Some(BodyFault::Mixed | BodyFault::Mojibake))
    }

    /// The label to declare, where browsers can read the encoding at all.
    pub fn web_label(&self) -> Option<String> {
        let is_shown_right =
            self.charset.is_on_the_web() && self.marked.is_none_or(|marked| marked == self.charset);
        let is_subset = ["ISO-8859-1", "US-ASCII"].contains(&self.charset.name());
        (is_shown_right || is_subset).then(|| self.charset.name().to_lowercase())
    }

    pub fn convert(&self) -> String {
        if self.needs_export() {
            return "mojiscope export FILE -o OUT".into();
        }
        format!("mojiscope export --encoding {} FILE -o OUT", self.charset)
    }

    fn browser(&self) -> String {
        self.web_label().map_or_else(
            || self.convert(),
            |label| format!("Content-Type: {}; charset={label}", self.essence),
        )
    }

    fn browser_file(&self) -> String {
        let label = self.web_label().filter(|_| self.charset.code_unit() == 1);
        let needs_bom = self.media.own_declaration().is_none();
        label
            .and_then(|label| self.media.declaration(&label))
            .unwrap_or_else(|| self.convert() + if needs_bom { " --bom" } else { "" })
    }

    /// Scrapy decodes as browsers do, so it takes their labels.
    fn scrapy(&self) -> String {
        match self.web_label().filter(|_| self.charset.is_on_the_web()) {
            Some(label) => format!("response = response.replace(encoding=\"{label}\")"),
            None => format!(
                "response = response.replace(body=response.body.decode(\"{}\"{}), encoding=\"utf-8\"){}",
                self.codec.name, self.errors, self.caveat
            ),
        }
    }

    fn set_encoding(&self) -> String {
        format!("response.encoding = \"{}\"; text = response.text{}", self.codec.name, self.caveat)
    }

    fn aiohttp(&self) -> String {
        format!(
            "text = await response.text(encoding=\"{}\"{}){}",
            self.codec.name, self.errors, self.caveat
        )
    }

    fn urllib(&self) -> String {
        format!(
            "text = response.read().decode(\"{}\"{}){}",
            self.codec.name, self.errors, self.caveat
        )
    }

    /// `from_encoding` is only a first try, so damaged bytes are decoded beforehand.
    fn beautiful_soup(&self) -> String {
        let (name, errors, caveat) = (&self.codec.name, self.errors, &self.caveat);
        match errors.is_empty() && self.marked.is_none() {
            true => format!(
                "soup = BeautifulSoup(body, \"html.parser\", from_encoding=\"{name}\"){caveat}"
            ),
            false => format!(
                "soup = BeautifulSoup(body.decode(\"{name}\"{errors}), \"html.parser\"){caveat}"
            ),
        }
    }

    fn open(&self) -> String {
        let newline = if self.media == Media::Table { ", newline=\"\"" } else { "" };
        let comment = match self.caveat.as_str() {
            "" => "  # python -X warn_default_encoding finds calls that lack it",
            caveat => caveat,
        };
        format!(
            "file = open({}, encoding=\"{}\"{}{newline}){comment}",
            python_string(&self.file_name),
            self.codec.name,
            self.errors
        )
    }
}

/// JSON's escapes are all Python's too.
fn python_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
