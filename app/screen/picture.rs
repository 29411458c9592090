//! A screen as pixels, and as a PNG.

use super::{Cell, Screen};

/// The pixels of one cell, across and down.
pub const CELL_SIZE: [usize; 2] = [8, 16];
const FONT: &[u8; 256 * 16] = include_bytes!("../../fonts/vga-8x16.bin");
/// The first of the cell's rows that the cursor covers.
const CURSOR_TOP: usize = 14;

/// VGA's sixteen colours as red, green and blue.
pub const PALETTE: [[u8; 3]; 16] = [
    [0, 0, 0],
    [0, 0, 170],
    [0, 170, 0],
    [0, 170, 170],
    [170, 0, 0],
    [170, 0, 170],
    [170, 85, 0],
    [170, 170, 170],
    [85, 85, 85],
    [85, 85, 255],
    [85, 255, 85],
    [85, 255, 255],
    [255, 85, 85],
    [255, 85, 255],
    [255, 255, 85],
    [255, 255, 255],
];

/// How to draw the cells that are marked as blinking.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Blink {
    Lit,
    Dark,
    /// Steadily, on the bright version of their background.
    BrightBackground,
}

impl Blink {
    /// The cell's two colours, text first.
    fn colours(self, cell: Cell) -> [u8; 2] {
        let (text, behind) = (cell.style.foreground(), cell.style.background());
        match self {
            Self::Dark if cell.style.blinks() => [behind, behind],
            Self::BrightBackground if cell.style.blinks() => [text, behind | 8],
            _ => [text, behind],
        }
    }
}

impl Screen {
    pub fn pixel_size(&self) -> [usize; 2] {
        [self.width * CELL_SIZE[0], self.height() * CELL_SIZE[1]]
    }

    /// Every pixel, row by row, as its entry of `palette`.
    pub fn pixels<P: Copy>(&self, palette: &[P; 16], blink: Blink) -> Vec<P> {
        let mut eights = Vec::with_capacity(self.cells.len() * CELL_SIZE[1]);
        self.scan(blink, |bits, colours| {
            let [text, behind] = colours.map(|colour| palette[usize::from(colour & 15)]);
            eights
                .push(std::array::from_fn::<_, 8, _>(|x| if bits & 0x80 >> x != 0 { text } else { behind }));
        });
        eights.into_flattened()
    }

    /// Calls `draw` with each run of eight pixels in reading order: its bits and its two colours.
    fn scan(&self, blink: Blink, mut draw: impl FnMut(u8, [u8; 2])) {
        for (row, cells) in self.rows().enumerate() {
            for line in 0..CELL_SIZE[1] {
                let cursor = self.cursor.filter(|cursor| cursor.1 == row && line >= CURSOR_TOP);
                let cursor = cursor.map_or(usize::MAX, |cursor| cursor.0);
                for (column, &cell) in cells.iter().enumerate() {
                    let bits = FONT[usize::from(cell.glyph) * CELL_SIZE[1] + line];
                    draw(if column == cursor { 0xFF } else { bits }, blink.colours(cell));
                }
            }
        }
    }

    /// A PNG file of sixteen colours.
    pub fn png(&self, blink: Blink) -> std::io::Result<Vec<u8>> {
        // A glyph's row with each bit widened to the four bits of a pixel.
        let masks: [u32; 256] =
            std::array::from_fn(|bits| (0..8).filter(|x| bits >> x & 1 != 0).map(|x| 0xF << (4 * x)).sum());
        let mut data = Vec::with_capacity(self.cells.len() * CELL_SIZE[1]);
        self.scan(blink, |bits, colours| {
            let [text, behind] = colours.map(|colour| u32::from(colour) * 0x1111_1111);
            let mask = masks[usize::from(bits)];
            data.push((text & mask | behind & !mask).to_be_bytes());
        });
        let [width, height] = self.pixel_size().map(|pixels| u32::try_from(pixels).unwrap_or(u32::MAX));
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_depth(png::BitDepth::Four);
        encoder.set_palette(PALETTE.as_flattened());
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        encoder.set_filter(png::Filter::NoFilter);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(data.as_flattened())?;
        writer.finish()?;
        Ok(file)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NUMBERS: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

    #[test]
    fn blinking_text_goes_dark_or_gets_a_bright_background() {
        // The upper half block, in red on blue.
        let screen = Screen::from_ansi(b"\x1B[5;31;44m\xDF");
        let top_and_bottom = |blink| {
            let pixels = screen.pixels(&NUMBERS, blink);
            [pixels[0], pixels[640 * 15]]
        };
        assert_eq!(top_and_bottom(Blink::Lit), [4, 1]);
        assert_eq!(top_and_bottom(Blink::Dark), [1, 1]);
        assert_eq!(top_and_bottom(Blink::BrightBackground), [4, 9]);
    }

    #[test]
    fn the_png_holds_the_pixels_that_the_window_shows() {
        let screen = Screen::from_ansi(b"\x1B[1;33;45mHello \x01\xB1");
        let png = std::io::Cursor::new(screen.png(Blink::Lit).unwrap());
        let mut decoder = png::Decoder::new(png);
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut decoded = vec![0; 640 * 400 * 3];
        decoder.read_info().unwrap().next_frame(&mut decoded).unwrap();
        assert!(decoded == screen.pixels(&PALETTE, Blink::Lit).into_flattened());
    }
}
