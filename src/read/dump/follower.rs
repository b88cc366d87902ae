//! Following a dump's tokens, to know which column each value is for.

use super::tokens::is_among;
use super::{Schema, Token};

const BEFORE_TARGET: &str = "into ignore delayed low_priority high_priority or replace abort";

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Start,
    /// Between `CREATE` and the kind of thing that is created.
    Create,
    /// Where `INSERT` or `COPY` names its table.
    Target,
    Columns,
    Values,
    /// After `FROM stdin`, and then among the rows that follow the statement.
    BeforeRows,
    Copying,
    Other,
}

#[derive(Clone, Default)]
struct Statement {
    stage: Stage,
    name: String,
    table: Option<usize>,
    /// The columns, if it lists them.
    listed: Vec<Option<usize>>,
    depth: u64,
    position: usize,
    is_after_enum: bool,
    /// The depth of the list of an enum's values, while it is open.
    choices_depth: Option<u64>,
}

#[derive(Clone, Default)]
pub struct Follower {
    statement: Statement,
    /// How many tables have been created, and how many rows begun.
    pub(super) tables: usize,
    pub rows: u64,
}

impl Follower {
    /// `text` is that of a word or a name.
    pub fn take(&mut self, token: Token, text: &str, schema: &Schema) {
        let statement = &mut self.statement;
        let is = |known| token == Token::Word && is_among(text, known);
        match token {
            Token::Sign(b'(') => {
                statement.depth += 1;
                if statement.is_after_enum {
                    statement.choices_depth = Some(statement.depth);
                }
            }
            Token::Sign(b')') => {
                statement.choices_depth.take_if(|depth| *depth == statement.depth);
                statement.depth = statement.depth.saturating_sub(1);
            }
            _ => {}
        }
        statement.is_after_enum = statement.stage == Stage::Other && is("enum set");
        statement.stage = match (statement.stage, token) {
            (Stage::BeforeRows, Token::Sign(b';')) => Stage::Copying,
            (_, Token::Sign(b';')) => return self.end_statement(),
            (Stage::Values, Token::Sign(b',')) if statement.depth == 1 => {
                return statement.position += 1;
            }
            (Stage::Values, Token::Sign(b'(')) if statement.depth == 1 => return self.start_row(),
            // PostgreSQL has `OVERRIDING SYSTEM VALUE VALUES`.
            (Stage::Values, Token::Word) if statement.depth == 0 && !is("values") => Stage::Other,
            (Stage::Start, _) if is("insert replace copy") => Stage::Target,
            (Stage::Start, _) if is("create") => Stage::Create,
            (Stage::Start, Token::Word) if !is("delimiter") => Stage::Other,
            (Stage::Create, _) if is("table") => {
                self.tables += 1;
                Stage::Other
            }
            (Stage::Create, _) if !is("or replace global local temp temporary unlogged") => {
                Stage::Other
            }
            (Stage::Target, Token::Sign(b'(')) if statement.listed.is_empty() => Stage::Columns,
            (Stage::Target, Token::Sign(b'.')) => return statement.name.push('.'),
            (Stage::Target, _) if statement.name.is_empty() && is(BEFORE_TARGET) => return,
            (Stage::Target, Token::Word | Token::Name)
                if statement.name.is_empty() || statement.name.ends_with('.') =>
            {
                statement.name += text;
                return statement.table = schema.table_called(&statement.name, self.tables);
            }
            (Stage::Target, _) if is("values value") => Stage::Values,
            (Stage::Target, _) if is("stdin") => Stage::BeforeRows,
            (Stage::Target, _) if is("select set") => Stage::Other,
            (Stage::Columns, Token::Word | Token::Name) => {
                let column = statement.table.and_then(|table| schema.column_called(table, text));
                return statement.listed.push(column);
            }
            (Stage::Columns, Token::Sign(b')')) => Stage::Target,
            (stage, _) => stage,
        };
    }

    pub fn end_statement(&mut self) {
        self.statement = Statement::default();
    }

    pub fn start_row(&mut self) {
        self.statement.position = 0;
        self.rows += 1;
    }

    /// Among the rows after `COPY`.
    pub fn pass_field(&mut self) {
        self.statement.position += 1;
    }

    pub fn is_copying(&self) -> bool {
        self.statement.stage == Stage::Copying
    }

    pub fn is_in_brackets(&self) -> bool {
        self.statement.depth > 0
    }

    pub fn is_among_choices(&self) -> bool {
        self.statement.choices_depth.is_some()
    }

    /// Whether the statement writes rows, as far as can be told yet.
    pub(super) fn writes_rows(&self) -> bool {
        !matches!(self.statement.stage, Stage::Start | Stage::Create | Stage::Other)
    }

    /// Among rows: the table's name, and which of a row's values is next.
    pub fn place(&self) -> Option<(&str, usize)> {
        let Statement { stage, name, position, .. } = &self.statement;
        matches!(stage, Stage::Values | Stage::Copying).then_some((name, *position))
    }

    /// The number in the schema of the column that the next value is for.
    pub fn column(&self, schema: &Schema) -> Option<usize> {
        let (_, position) = self.place()?;
        match &self.statement.listed[..] {
            [] => schema.tables[self.statement.table?].columns.clone().nth(position),
            listed => *listed.get(position)?,
        }
    }
}
