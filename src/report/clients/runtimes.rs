//! Code to copy in other languages than Python.

use super::fixes::Fixes;
use crate::read::charset::Charset;

/// What each runtime calls our encodings. Made by `tools/assets/make_client_names.py`.
const NAMES: &str = include_str!("../../../assets/clients/names.tsv");

/// `None` if the runtime cannot read `charset`.
fn name_in(runtime: &str, charset: Charset) -> Option<&'static str> {
    let column = NAMES.lines().next()?.split('\t').position(|heading| heading == runtime)?;
    let row = NAMES.lines().find(|row| row.split('\t').next() == Some(charset.name()))?;
    row.split('\t').nth(column).filter(|&name| name != "-")
}

impl Fixes {
    pub fn for_runtime(&self, key: &str) -> Option<String> {
        let runtime = match key {
            "axios" => "fetch",
            "jsoup" => "java",
            key => key,
        };
        let (name, is_utf8) =
            (name_in(runtime, self.strict_charset)?, self.charset == Charset::UTF_8);
        let if_marked = |code| if self.marked == Some(self.charset) { code } else { "" };
        let import =
            if name.starts_with("iconv.") { " // import iconv from \"iconv-lite\"" } else { "" };
        Some(match key {
            "fetch" if is_utf8 => "const text = await response.text();".into(),
            "fetch" => format!(
                "const bytes = Buffer.from(await response.arrayBuffer()), text = {name};{import}"
            ),
            "axios" if is_utf8 => {
                "const text = (await axios.get(url, { responseType: \"text\" })).data;".into()
            }
            "axios" => format!(
                "const bytes = (await axios.get(url, {{ responseType: \"arraybuffer\" }})).data, text = {name};{import}"
            ),
            "go" => {
                let trim = if_marked(r#"; text = strings.TrimPrefix(text, "\uFEFF")"#);
                match name.split_once('.').filter(|_| !is_utf8) {
                    Some((package, _)) => format!(
                        "encoding, _ := {name}; text, _ := encoding.NewDecoder().String(string(body)){trim} // import \"golang.org/x/text/encoding/{package}\""
                    ),
                    None => format!("text := string(body){trim}"),
                }
            }
            "java" => format!(
                "String text = client.send(request, BodyHandlers.ofString(Charset.forName(\"{name}\"))).body(){};",
                if_marked(r#".replaceFirst("^\uFEFF", "")"#)
            ),
            "jsoup" => format!(
                "Document document = Jsoup.connect(url).execute().charset(\"{name}\").parse();"
            ),
            "php" => format!(
                "$text = {};{}",
                if is_utf8 { "$body" } else { name },
                if_marked(r" $text = preg_replace('/^\xEF\xBB\xBF/', '', $text);")
            ),
            "ruby" => format!(
                "text = response.body.force_encoding(\"{name}\").encode(\"UTF-8\", invalid: :replace, undef: :replace){}",
                if_marked(r#".delete_prefix("\uFEFF")"#)
            ),
            _ => format!(
                "{}var text = Encoding.GetEncoding(\"{name}\").GetString(await response.Content.ReadAsByteArrayAsync()){};",
                if self.charset.is_unicode() {
                    ""
                } else {
                    "Encoding.RegisterProvider(CodePagesEncodingProvider.Instance); "
                },
                if_marked(r".TrimStart('\uFEFF')")
            ),
        })
    }
}
