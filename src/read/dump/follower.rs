//! Following a dump's tokens, to know which column each value is for.

use super::tokens::is_among;
use super::{Schema, Token};

const BEFORE_TARGET: &str = "into ignore delayed low_priority high_priority or replace abort";

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum StatementStage {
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
    stage: StatementStage,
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
        statement.is_after_enum = statement.stage == StatementStage::Other && is("enum set");
        statement.stage = match (statement.stage, token) {
            (StatementStage::BeforeRows, Token::Sign(b';')) => StatementStage::Copying,
            (_, Token::Sign(b';')) => return self.end_statement(),
            (StatementStage::Values, Token::Sign(b',')) if statement.depth == 1 => {
                return statement.position += 1;
            }
            (StatementStage::Values, Token::Sign(b'(')) if statement.depth == 1 => {
                return self.start_row();
            }
            // PostgreSQL has `OVERRIDING SYSTEM VALUE VALUES`.
            (StatementStage::Values, Token::Word) if statement.depth == 0 && !is("values") => {
                StatementStage::Other
            }
            (StatementStage::Start, _) if is("insert replace copy") => StatementStage::Target,
            (StatementStage::Start, _) if is("create") => StatementStage::Create,
            (StatementStage::Start, Token::Word) if !is("delimiter") => StatementStage::Other,
            (StatementStage::Create, _) if is("table") => {
                self.tables += 1;
                StatementStage::Other
            }
            (StatementStage::Create, _)
                if !is("or replace global local temp temporary unlogged") =>
            {
                StatementStage::Other
            }
            (StatementStage::Target, Token::Sign(b'(')) if statement.listed.is_empty() => {
                StatementStage::Columns
            }
            (StatementStage::Target, Token::Sign(b'.')) => return statement.name.push('.'),
            (StatementStage::Target, _) if statement.name.is_empty() && is(BEFORE_TARGET) => return,
            (StatementStage::Target, Token::Word | Token::Name)
                if statement.name.is_empty() || statement.name.ends_with('.') =>
            {
                statement.name += text;
                return statement.table = schema.table_called(&statement.name, self.tables);
            }
            (StatementStage::Target, _) if is("values value") => StatementStage::Values,
            (StatementStage::Target, _) if is("stdin") => StatementStage::BeforeRows,
            (StatementStage::Target, _) if is("select set") => StatementStage::Other,
            (StatementStage::Columns, Token::Word | Token::Name) => {
                let column = statement.table.and_then(|table| schema.column_called(table, text));
                return statement.listed.push(column);
            }
            (StatementStage::Columns, Token::Sign(b')')) => StatementStage::Target,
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
        self.statement.stage == StatementStage::Copying
    }

    pub fn is_in_brackets(&self) -> bool {
        self.statement.depth > 0
    }

    pub fn is_among_choices(&self) -> bool {
        self.statement.choices_depth.is_some()
    }

    /// Whether the statement writes rows, as far as can be told yet.
    pub(super) fn writes_rows(&self) -> bool {
        !matches!(
            self.statement.stage,
            StatementStage::Start | StatementStage::Create | StatementStage::Other
        )
    }

    /// Among rows: the table's name, and which of a row's values is next.
    pub fn place(&self) -> Option<(&str, usize)> {
        let Statement { stage, name, position, .. } = &self.statement;
        matches!(stage, StatementStage::Values | StatementStage::Copying)
            .then_some((name, *position))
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
