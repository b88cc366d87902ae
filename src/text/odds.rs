//! The one scale for every explanation of a text: odds in bits, as a sum of measures times their
//! fitted weights. `tools/training/choosing.py` fits them.

/// Declares a struct of measures. Their weights are in a `table` with a row for each measure, and a
/// column for each of so many `kinds` of candidate.
macro_rules! measures {
    ($(#[$about:meta])* $visibility:vis struct $measures:ident { $($(#[$doc:meta])* $name:ident,)* }
     table = $table:expr, kinds = $kinds:expr) => {
        $(#[$about])*
        #[derive(Clone, Copy, Default)]
        $visibility struct $measures {
            $($(#[$doc])* pub $name: f32,)*
        }

        impl $measures {
            #[cfg(feature = "internals")]
            pub const NAMES: &[&str] = &[$(stringify!($name),)*];

            #[cfg(feature = "internals")]
            pub fn values(&self) -> Vec<f32> {
                vec![$(self.$name,)*]
            }

            /// In bits, for a candidate of the kind with this number.
            pub fn odds(&self, kind: usize) -> f32 {
                static WEIGHTS: std::sync::LazyLock<[$measures; $kinds]> = std::sync::LazyLock::new(|| {
                    std::array::from_fn(|kind| $measures {
                        $($name: $crate::text::odds::weight($table, stringify!($name), kind),)*
                    })
                });
                0.0 $(+ self.$name * WEIGHTS[kind].$name)*
            }
        }
    };
}
pub(crate) use measures;

pub fn weight(table: &str, measure: &str, kind: usize) -> f32 {
    let row = table.lines().find_map(|row| row.strip_prefix(measure)?.strip_prefix('\t'));
    // A new measure counts for nothing until it has been fitted.
    row.and_then(|row| row.split('\t').nth(kind)?.parse().ok()).unwrap_or(0.0)
}

/// Nearly itself up to ten bits, and ever less beyond: a long text repeats its evidence.
pub fn damped(bits: f32) -> f32 {
    const KNEE: f32 = 16.0;
    2.0 * KNEE * ((1.0 + bits.abs() / KNEE).sqrt() - 1.0) * bits.signum()
}

/// Each one more says less.
pub fn count(amount: usize) -> f32 {
    (1.0 + amount as f32).log2()
}
