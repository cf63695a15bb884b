//! Aligns table columns by display width, in which a CJK character takes two cells.

use anstyle::Style;
use console::{Alignment, measure_text_width, pad_str, truncate_str};

use crate::output::Report;
use crate::style::{BOLD, apply_style};

/// The minimum width of the flexible column, regardless of the terminal width.
const MIN_FLEXIBLE_WIDTH: usize = 16;
const COLUMN_SEPARATOR: &str = "  ";

pub struct Column {
    pub title: &'static str,
    pub alignment: Alignment,
    /// Whether the column is truncated to fit the terminal. At most one column may be flexible.
    pub is_flexible: bool,
}

/// Appends a table to `report`. If `width` is set, truncates the flexible column to fit it.
pub fn render_table<const N: usize>(
    report: &mut Report,
    columns: [Column; N],
    rows: &[[(Style, String); N]],
    width: Option<usize>,
) {
    let titles = columns.each_ref().map(|column| (BOLD, column.title.to_owned()));
    let list_all_rows = || std::iter::once(&titles).chain(rows);
    let mut widths: [usize; N] =
        std::array::from_fn(|index| list_all_rows().map(|row| measure_text_width(&row[index].1)).max().unwrap_or(0));
    if let (Some(width), Some(flexible)) = (width, columns.iter().position(|column| column.is_flexible)) {
        let others = widths.iter().sum::<usize>() - widths[flexible] + COLUMN_SEPARATOR.len() * (N - 1);
        widths[flexible] = widths[flexible].min(width.saturating_sub(others).max(MIN_FLEXIBLE_WIDTH));
    }
    for row in list_all_rows() {
        let cells = row.iter().enumerate().map(|(index, (style, text))| {
            let text = if measure_text_width(text) > widths[index] {
                truncate_str(text, widths[index], "…")
            } else {
                text.into()
            };
            apply_style(
                *style,
                pad_str(&text, if index + 1 == N { 0 } else { widths[index] }, columns[index].alignment, None),
            )
        });
        report.push_line(cells.collect::<Vec<_>>().join(COLUMN_SEPARATOR));
    }
}
