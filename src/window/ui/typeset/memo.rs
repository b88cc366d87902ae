//! Clusters that have been measured. Finding a font and a width is most of the cost of a line.

use std::collections::HashMap;
use std::sync::Arc;

use egui::mutex::Mutex;
use egui::{Context, Id};
use unicode_bidi::Level;

use super::cluster::Measured;

const MOST_KEPT: usize = 8_000;

type Kept = HashMap<Box<str>, Measured>;

/// Left-to-right clusters, and right-to-left ones.
#[derive(Clone, Default)]
pub(super) struct ClusterMemo(Arc<Mutex<[Kept; 2]>>);

impl ClusterMemo {
    pub fn of(ctx: &Context, size: f32) -> Self {
        let id = Id::unique("clusters").with([size, ctx.pixels_per_point()].map(f32::to_bits));
        ctx.data_mut(|data| data.get_temp_mut_or_default::<Self>(id).clone())
    }

    pub fn get_or(
        &self,
        cluster: &str,
        level: Level,
        measure: impl FnOnce() -> Measured,
    ) -> Measured {
        let kept = &mut self.0.lock()[usize::from(level.is_rtl())];
        if let Some(measured) = kept.get(cluster) {
            return measured.clone();
        }
        if kept.len() >= MOST_KEPT {
            kept.clear();
        }
        kept.entry(cluster.into()).or_insert_with(measure).clone()
    }
}
