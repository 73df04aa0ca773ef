//! Fax data (CCITT Groups 3 and 4), as TIFF and PDF hold it.

use hayro_ccitt::DecodeSettings;

/// Hands each row to `on_row`, as the columns where its colour changes. Fails if rows are wrong or missing.
pub fn decode(data: &[u8], settings: &DecodeSettings, on_row: impl FnMut(&[u32])) -> Result<(), String> {
    let mut rows = Rows { on_row, count: 0 };
    hayro_ccitt::decode(data, &mut rows, settings).map_err(|error| format!("its fax data is damaged ({error})"))?;
    if rows.count < settings.rows {
        return Err(format!("its fax data ends after {} of {} rows", rows.count, settings.rows));
    }
    Ok(())
}

struct Rows<F> {
    on_row: F,
    count: u32,
}

impl<F: FnMut(&[u32])> hayro_ccitt::Decoder for Rows<F> {
    fn push_row(&mut self, changes: &[u32]) {
        self.count += 1;
        (self.on_row)(changes);
    }
}
