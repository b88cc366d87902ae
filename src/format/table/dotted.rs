//! Telling months and versions, which are two numbers with a dot between, from decimals.

/// What speaks for cells such as `11.2020` and `1.10` being two numbers with a dot between.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Dotted {
    /// How many are a month and a year.
    pub months: u64,
    /// How many could be a version: two short numbers, with no leading zero.
    pub versions: u64,
    /// A bit for each major version that has a minor one such as `9`, and for one such as `10`.
    with_short_minor: u64,
    with_round_minor: u64,
    pub is_headed_version: bool,
}

impl Dotted {
    pub fn of(cell: &str) -> Self {
        let cell = cell.trim();
        let dot = cell.bytes().position(|byte| byte == b'.');
        let (first, second) = dot.map_or((cell, "0"), |dot| (&cell[..dot], &cell[dot + 1..]));
        let (Ok(major), Ok(minor)) = (first.parse::<u32>(), second.parse::<u32>()) else {
            return Self::default();
        };
        let is_month = |month, year| (1..=12).contains(&month) && (1950..2100).contains(&year);
        let is_version =
            major < 1000 && minor < 1000 && (second == "0" || !second.starts_with(['0', '+']));
        let bit = |is_set: bool| u64::from(is_set && dot.is_some()) << (major % 64);
        Self {
            months: (second.len() == 4 && is_month(major, minor)
                || second.len() == 2 && is_month(minor, major))
            .into(),
            versions: is_version.into(),
            with_short_minor: bit(second.len() == 1),
            with_round_minor: bit(second.len() > 1 && second.ends_with('0')),
            is_headed_version: false,
        }
    }

    pub fn absorb(&mut self, later: Self) {
        self.months += later.months;
        self.versions += later.versions;
        self.with_short_minor |= later.with_short_minor;
        self.with_round_minor |= later.with_round_minor;
        self.is_headed_version |= later.is_headed_version;
    }

    /// No one writes an amount as `1.9` in one row and as `1.10` in the next.
    pub fn explains(self, figures: u64) -> bool {
        let is_uneven = self.with_short_minor & self.with_round_minor != 0;
        self.months == figures || self.versions == figures && (is_uneven || self.is_headed_version)
    }
}
