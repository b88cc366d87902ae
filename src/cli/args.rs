//! The flags. Scripts rely on these, so CHANGELOG.md gives the upgrade step for each that changes.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::format::table::{DateOrder, DecimalMark};
use crate::identify::clients::WindowsRegion;
use crate::issues::{Format, Problem};
use crate::read::charset::{Charset, NamedCharset};
use crate::read::font::Font;
use crate::read::input::RequestHeader;
use crate::read::project::IgnoreFiles;
use crate::report::snippet::CodeLanguage;
use crate::text::language::Language;
use crate::text::unicode::clean::Step;

const EXIT_CODES: &str = "Exits with 0 when done, 1 if check finds something, fix leaves something to do or export refuses, and 2 for wrong usage or a file that cannot be read or written.";

/// Inspect text encodings and mojibake. With no subcommand, opens the window.
#[derive(Parser)]
#[command(name = "mojiscope", version, args_conflicts_with_subcommands = true)]
#[command(after_long_help = EXIT_CODES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Subcommands>,
    #[command(flatten)]
    pub read: Read,
    /// Start a lesson: its number, or a lesson file of your own
    #[arg(long, value_name = "NUMBER|FILE", conflicts_with = "files")]
    pub lesson: Option<PathBuf>,
    /// The files or URLs to open, or - for standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

#[derive(Subcommand)]
pub enum Subcommands {
    /// List the texts inside a ZIP file, a workbook, a message or a crawl
    List(ListArgs),
    /// Say which encoding each file is in, and why
    Detect(DetectArgs),
    /// List the characters with their bytes, one a line
    Chars(CharsArgs),
    /// Show what each browser and HTTP client makes of it, with a fix
    Clients(ClientsArgs),
    /// List every problem with its place, and exit 1 if there are any
    Check(CheckArgs),
    /// Repair files where they lie: print the patch, or with --write change them
    Fix(FixArgs),
    /// Undo mojibake in TEXT or standard input
    Repair(RepairArgs),
    /// Write clean UTF-8 text, CSV, a workbook or a message
    Export(ExportArgs),
    /// Make a sheet of garbled texts for a class, and its key
    Exercises(ExercisesArgs),
    /// Print the script that completes flags in a shell
    Completions {
        /// The shell that will run it
        shell: clap_complete::Shell,
    },
    /// Write the man pages
    Manual {
        /// The folder to write them to
        folder: PathBuf,
    },
}

#[derive(Args)]
pub struct Read {
    /// Read all of the input as this encoding, whatever is declared
    #[arg(long, value_name = "NAME", value_parser = NamedCharset::parse)]
    pub encoding: Option<NamedCharset>,
    /// The Content-Type header that came with the bytes
    #[arg(long, value_name = "VALUE")]
    pub content_type: Option<String>,
    /// For JavaScript: the charset attribute of its script element
    #[arg(long, value_name = "LABEL")]
    pub script_charset: Option<String>,
    /// For JavaScript and CSS: the encoding of the page that loads it
    #[arg(long, value_name = "LABEL")]
    pub page_charset: Option<String>,
    /// The language of the text, such as Polish or pl, as a hint to the guess
    #[arg(long, value_name = "NAME", value_parser = language)]
    pub language: Option<Language>,
    /// The text was typed in this legacy font
    #[arg(long, value_name = "NAME", value_parser = Font::named, long_help = font_help())]
    pub font: Option<Font>,
    /// Take this member of a container as the input: its number from 1, or its name
    #[arg(long, value_name = "INDEX|NAME")]
    pub member: Option<String>,
    /// The encoding of the names in a ZIP file that does not say [default: detected]
    #[arg(long, value_name = "NAME", value_parser = Charset::for_name)]
    pub name_encoding: Option<Charset>,
    /// Do not unwrap a saved response or unpack a compressed body
    #[arg(long)]
    pub raw: bool,
    /// Send this header with the request for a URL. May be repeated
    #[arg(short = 'H', long, value_name = "NAME: VALUE", value_parser = HeaderParser)]
    pub header: Vec<RequestHeader>,
    /// The most to fetch or unpack, such as 500M or 4G [default: 1G]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub max_size: Option<u64>,
}

#[derive(Args)]
pub struct ExercisesArgs {
    /// Write the pupils' page here, as HTML
    #[arg(long, value_name = "OUT")]
    pub sheet: PathBuf,
    /// Write the page with the answers here
    #[arg(long, value_name = "OUT")]
    pub key: PathBuf,
    /// Set every word at this level, from 1 to 3 [default: deal them among all three]
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=3))]
    pub level: Option<u8>,
    /// The same words, level and seed give the same sheet [default: a new one]
    #[arg(long, value_name = "NUMBER")]
    pub seed: Option<u32>,
    #[command(flatten)]
    pub read: Read,
    /// A file with a word or a phrase on each line, or - for standard input
    pub words: PathBuf,
}

#[derive(Args)]
pub struct ListArgs {
    #[command(flatten)]
    pub read: Read,
    /// Print one JSON object a member
    #[arg(long)]
    pub json: bool,
    /// The file or URL, or - for standard input
    pub file: PathBuf,
}

#[derive(Args)]
pub struct ClientsArgs {
    #[command(flatten)]
    pub read: Read,
    /// Print one JSON object a client
    #[arg(long)]
    pub json: bool,
    /// Print a report to hand on, as Markdown: each cause, its place, who must fix it and how
    #[arg(long, conflicts_with = "json")]
    pub report: bool,
    /// Write the report to this file. It is a web page if the name ends in .html
    #[arg(short, long, value_name = "FILE", requires = "report")]
    pub output: Option<PathBuf>,
    /// Where the reader is, which decides what undeclared text falls back to
    #[arg(long, default_value = "western", value_parser = one_of(WindowsRegion::ALL, |region| region.key))]
    pub region: WindowsRegion,
    /// The file or URL, or - for standard input
    pub file: PathBuf,
}

#[derive(Args)]
pub struct DetectArgs {
    #[command(flatten)]
    pub read: Read,
    /// Print one JSON object a file
    #[arg(long)]
    pub json: bool,
    /// Ignore every declaration but a byte order mark
    #[arg(long)]
    pub guess_only: bool,
    /// The files or URLs, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

#[derive(Args)]
pub struct CheckArgs {
    #[command(flatten)]
    pub read: Read,
    /// Print one JSON object a finding, as --format json does
    #[arg(long, conflicts_with = "format")]
    pub json: bool,
    /// How to print the findings. github and sarif are for pull requests
    #[arg(long, default_value = "text")]
    pub format: FindingFormat,
    /// Group a crawl or a folder by host and cause. With --json, print one object a text
    #[arg(long, conflicts_with = "format")]
    pub summary: bool,
    /// With --summary, also write a CSV with one row for each URL or file
    #[arg(short, long, value_name = "FILE", requires = "summary")]
    pub output: Option<PathBuf>,
    /// In code too, list every place, and what seems to be there on purpose
    #[arg(long)]
    pub all: bool,
    #[command(flatten)]
    pub ignoring: Ignoring,
    /// Leave out these kinds of issue
    #[arg(long, value_name = "KIND,…", value_delimiter = ',', value_parser = one_of(Problem::KINDS, |kind| kind))]
    pub skip: Vec<&'static str>,
    /// The separator of tables [default: detected]
    #[arg(long, value_name = "CHAR", value_parser = separator)]
    pub input_delimiter: Option<u8>,
    /// The files, folders or URLs, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum FindingFormat {
    Text,
    Json,
    Github,
    Sarif,
}

#[derive(Args)]
pub struct Ignoring {
    /// In folders, also take the files that .gitignore and .ignore leave out
    #[arg(long)]
    no_ignore: bool,
}

impl Ignoring {
    pub fn files(&self) -> IgnoreFiles {
        if self.no_ignore { IgnoreFiles::Disregarded } else { IgnoreFiles::Obeyed }
    }
}

#[derive(Args)]
pub struct FixArgs {
    /// Change the files, once their originals are kept
    #[arg(long)]
    pub write: bool,
    /// Also convert legacy encodings and UTF-16 to UTF-8
    #[arg(long)]
    pub to_utf8: bool,
    /// Restore lost letters from this other copy
    #[arg(long, value_name = "FILE")]
    pub reference: Option<PathBuf>,
    /// Restore lost letters from git's history, and name the commit that lost them
    #[arg(long, conflicts_with = "reference")]
    pub history: bool,
    /// Read the files as this encoding, whatever is declared
    #[arg(long, value_name = "NAME", value_parser = NamedCharset::parse)]
    pub encoding: Option<NamedCharset>,
    #[command(flatten)]
    pub ignoring: Ignoring,
    /// Give back the originals of the last --write, or of the last that changed a PATH
    #[arg(long, conflicts_with_all = ["write", "to_utf8", "reference", "history", "encoding", "no_ignore"])]
    pub undo: bool,
    /// The files or folders
    #[arg(required_unless_present = "undo", value_name = "PATH")]
    pub paths: Vec<PathBuf>,
}

#[derive(Args)]
pub struct CharsArgs {
    #[command(flatten)]
    pub read: Read,
    /// Print one JSON object a character
    #[arg(long)]
    pub json: bool,
    /// List the characters of this text instead of a file
    #[arg(long, conflicts_with = "file", allow_hyphen_values = true)]
    pub text: Option<OsString>,
    /// The file or URL, or - for standard input
    #[arg(required_unless_present = "text")]
    pub file: Option<PathBuf>,
}

#[derive(Args)]
pub struct RepairArgs {
    /// Read one JSON string a line, and answer each with a JSON object
    #[arg(long)]
    pub jsonl: bool,
    /// Also undo %XX, entity, backslash and other escapes of text beyond ASCII
    #[arg(long)]
    pub unescape: bool,
    /// The text was typed in this legacy font
    #[arg(long, value_name = "NAME", value_parser = Font::named, long_help = font_help())]
    pub font: Option<Font>,
    /// Print code that makes the same repair, instead of the result
    #[arg(long, value_name = "LANGUAGE", conflicts_with = "jsonl", requires = "text", value_parser = one_of(CodeLanguage::ALL, CodeLanguage::key))]
    pub code: Option<CodeLanguage>,
    /// The garbled text. Without it, standard input is read
    pub text: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum To {
    Text,
    Csv,
    Xlsx,
}

#[derive(Args)]
pub struct ExportArgs {
    #[command(flatten)]
    pub read: Read,
    /// The file or URL, or - for standard input. With --out-dir or --combine, also folders, and more than one
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Write each text under this folder, by its own name
    #[arg(long, value_name = "DIR", conflicts_with_all = ["output", "member", "table"])]
    pub out_dir: Option<PathBuf>,
    /// Make one table of all the FILEs, matching their columns by heading
    #[arg(long, conflicts_with = "out_dir")]
    pub combine: bool,
    /// With --combine: put the column with one heading into that with the other. May be repeated
    #[arg(long = "match", value_name = "HEADING=HEADING", requires = "combine", value_parser = heading_pair)]
    pub matches: Vec<(String, String)>,
    /// With --combine: the decimal mark of numbers such as 1.250, where their file does not show it
    #[arg(long, value_name = "MARK", requires = "combine", value_parser = decimal_mark())]
    pub input_decimal: Option<DecimalMark>,
    /// Say what would be done, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Write here instead of to standard output
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// The format [default: from OUT's extension, else csv for a table, else text]
    #[arg(long, value_name = "FORMAT")]
    pub to: Option<To>,
    /// Start with a byte order mark [default for CSV]
    #[arg(long, overrides_with = "no_bom")]
    pub bom: bool,
    /// Write no byte order mark [default for text]
    #[arg(long)]
    pub no_bom: bool,
    /// The separator to write [default: tab for .tsv, semicolon if the input has it, else comma]
    #[arg(long, value_name = "CHAR", value_parser = separator)]
    pub delimiter: Option<u8>,
    /// The separator to read [default: detected]
    #[arg(long, value_name = "CHAR", value_parser = separator)]
    pub input_delimiter: Option<u8>,
    /// Which of a page's tables to write as CSV or xlsx, from 1 [default: its largest]
    #[arg(long, value_name = "N", conflicts_with = "input_delimiter")]
    pub table: Option<std::num::NonZeroUsize>,
    /// Leave mojibake and broken rows as they are
    #[arg(long)]
    pub no_repair: bool,
    /// Leave invisible characters, odd spaces and normalisation as they are
    #[arg(long, conflicts_with = "clean")]
    pub no_clean: bool,
    /// Leave formula-like cells as they are
    #[arg(long)]
    pub no_guard: bool,
    /// Run exactly these cleaning steps [default: invisible, spaces, nfc and empty-rows; none for markup, data formats and code]
    #[arg(long, value_name = "STEP,…", value_delimiter = ',', value_parser = one_of(Step::ALL, Step::key))]
    pub clean: Option<Vec<Step>>,
    /// Also drop the title rows above a table's header
    #[arg(long)]
    pub drop_titles: bool,
    /// Also undo %XX, entity and backslash escapes of text beyond ASCII
    #[arg(long)]
    pub unescape: bool,
    /// Do not make a declaration, such as a meta tag or SET NAMES, say UTF-8
    #[arg(long)]
    pub keep_declaration: bool,
    /// Also list every change there: as CSV, or as JSON Lines if it ends in .jsonl
    #[arg(long, value_name = "FILE")]
    pub changes: Option<PathBuf>,
    /// Replay the decisions that the window saved. Other flags overrule it
    #[arg(long, value_name = "FILE")]
    pub recipe: Option<PathBuf>,
    /// Restore lost letters from this other copy
    #[arg(long, value_name = "FILE")]
    pub reference: Option<PathBuf>,
    /// Write this encoding instead of UTF-8
    #[arg(long, value_name = "NAME", value_parser = output_encoding)]
    pub output_encoding: Option<OutputEncoding>,
    /// For a workbook: the decimal mark of the table's numbers. For a combined CSV: the one to write [default: detected]
    #[arg(long, value_name = "MARK", value_parser = decimal_mark())]
    pub decimal: Option<DecimalMark>,
    /// For a workbook or a combination: what comes first in a date such as 03/04/2025 [default: detected]
    #[arg(long, value_name = "ORDER", value_parser = one_of([DateOrder::DayFirst, DateOrder::MonthFirst], |order| if order == DateOrder::DayFirst { "day-first" } else { "month-first" }))]
    pub dates: Option<DateOrder>,
    /// Write U+FFFD for bytes that cannot be decoded and ? for what the output lacks, instead of refusing
    #[arg(long)]
    pub allow_loss: bool,
    /// Also export the body of an error or of a redirect, such as a 404 page
    #[arg(long)]
    pub allow_error_page: bool,
}

#[derive(Clone, Copy)]
pub struct OutputEncoding {
    pub charset: Charset,
    /// As `utf-8-sig` does.
    pub asks_for_bom: bool,
}

fn output_encoding(name: &str) -> Result<OutputEncoding, String> {
    let charset = Charset::for_output(name).map_err(|error| error.to_string())?;
    let found =
        OutputEncoding { charset, asks_for_bom: name.to_ascii_lowercase().ends_with("sig") };
    charset
        .can_be_written()
        .then_some(found)
        .ok_or(format!("Mojiscope reads {charset}, but does not write it"))
}

fn decimal_mark() -> impl TypedValueParser<Value = DecimalMark> {
    one_of([DecimalMark::Comma, DecimalMark::Point], |mark| {
        if mark == DecimalMark::Comma { "comma" } else { "point" }
    })
}

fn heading_pair(value: &str) -> Result<(String, String), &'static str> {
    let (one, other) = value.split_once('=').ok_or("name two headings, as in Email=E-Mail")?;
    Ok((one.into(), other.into()))
}

fn separator(value: &str) -> Result<u8, &'static str> {
    match value.as_bytes() {
        b"\\t" | b"tab" => Ok(b'\t'),
        [byte] if !b"\"\r\n".contains(byte) => Ok(*byte),
        _ => Err(
            "a separator is one ASCII character other than a quote or a line end, or the word tab",
        ),
    }
}

/// Unlike clap's own parsers it does not quote what it refuses, which may be a secret.
#[derive(Clone)]
struct HeaderParser;

impl clap::builder::TypedValueParser for HeaderParser {
    type Value = RequestHeader;

    fn parse_ref(
        &self,
        _: &clap::Command,
        _: Option<&clap::Arg>,
        line: &std::ffi::OsStr,
    ) -> Result<RequestHeader, clap::Error> {
        RequestHeader::parse(&line.to_string_lossy()).map_err(|fault| {
            clap::Error::raw(clap::error::ErrorKind::InvalidValue, format!("{fault}\n"))
        })
    }
}

fn font_help() -> String {
    format!(
        "The text was typed in this legacy font: {}",
        Font::all().map(Font::name).collect::<Vec<_>>().join(", ")
    )
}

fn language(name: &str) -> Result<Language, String> {
    let known = || {
        Language::all()
            .filter(|language| !language.is_mix())
            .map(Language::name)
            .collect::<Vec<_>>()
            .join(", ")
    };
    Language::named(name).ok_or_else(|| format!("Mojiscope knows these languages: {}", known()))
}

fn size(value: &str) -> Result<u64, &'static str> {
    let value = value.to_ascii_uppercase();
    let value = value.trim_end_matches(['B', 'I']);
    let (digits, shift) = (1..)
        .zip(['K', 'M', 'G', 'T'])
        .find_map(|(power, unit)| Some((value.strip_suffix(unit)?, power * 10)))
        .unwrap_or((value, 0));
    digits
        .trim()
        .parse::<u64>()
        .ok()
        .and_then(|number| number.checked_mul(1 << shift))
        .ok_or("a size is a whole number, with K, M, G or T if you like")
}

fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    all: [T; N],
    key: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.map(key)).try_map(move |chosen| {
        all.into_iter().find(|&item| key(item) == chosen).ok_or("unknown value")
    })
}

impl To {
    pub fn format(self) -> Format {
        match self {
            Self::Text => Format::Text,
            Self::Csv => Format::Csv,
            Self::Xlsx => Format::Xlsx,
        }
    }
}
