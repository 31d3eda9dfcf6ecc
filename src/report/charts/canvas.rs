//! Shapes and measured text, drawn by plotters.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, GlyphId, ScaleFont};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use textwrap::core::Fragment;
use textwrap::wrap_algorithms::wrap_first_fit;
use unicode_bidi::BidiInfo;
use unicode_width::UnicodeWidthStr;

use crate::words::printable;

// report.css recolors these four for dark pages.
const PAPER: RGBColor = RGBColor(0xff, 0xff, 0xff);
pub const INK: RGBColor = RGBColor(0x1d, 0x23, 0x29);
pub const SOFT: RGBColor = RGBColor(0x59, 0x63, 0x6e);
pub const GRID: RGBColor = RGBColor(0xdd, 0xe2, 0xe7);

pub const MARGIN: f64 = 12.0;
/// Pixels drawn for each unit of layout, which keeps lines and PNG text sharp.
const ZOOM: f64 = 2.0;
const FAMILY: &str = "sans-serif";

pub const LABEL: Style = Style { size: 14.0, color: INK, is_bold: false };
pub const SMALL: Style = Style { size: 13.0, color: SOFT, is_bold: false };

fn color(hex: u32) -> RGBColor {
    RGBColor((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

/// The color of one of `count` series: Okabe and Ito's palette, or Krzywinski's longer one, both
/// made for color-blind readers.
pub fn series_color(index: usize, count: usize) -> RGBColor {
    const FEW: [u32; 7] = [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x7f7f7f];
    const MANY: [u32; 12] = [
        0x008df9, 0xe20134, 0x009f81, 0x8400cd, 0xff6e3a, 0x00c2f9, 0x9f0162, 0xffc33b, 0xff5aaf, 0x00d9b3, 0xa40122,
        0xe3a0f0,
    ];
    color(if count <= FEW.len() { FEW[index] } else { MANY[index % MANY.len()] })
}

/// From harmless to fatal, in steps that differ in lightness as well as hue.
pub fn severity_color(index: usize) -> RGBColor {
    color([0x56b4e9, 0xf0e442, 0xe67e00, 0x8c2d04][index % 4])
}

/// Black or white, whichever reads on a fill. Neither changes on a dark page.
pub fn ink_on(fill: RGBColor) -> RGBColor {
    let lightness = 0.299 * f64::from(fill.0) + 0.587 * f64::from(fill.1) + 0.114 * f64::from(fill.2);
    if lightness > 135.0 { RGBColor(0, 0, 0) } else { RGBColor(0xfe, 0xfe, 0xfe) }
}

#[derive(Clone, Copy)]
pub struct Style {
    pub size: f64,
    pub color: RGBColor,
    pub is_bold: bool,
}

impl Style {
    fn font(&self) -> FontDesc<'static> {
        let weight = if self.is_bold { FontStyle::Bold } else { FontStyle::Normal };
        FontDesc::new(FontFamily::Name(FAMILY), self.size * ZOOM, weight)
    }

    fn face(&self) -> &'static FontRef<'static> {
        static FACES: LazyLock<[FontRef<'static>; 2]> = LazyLock::new(|| {
            let face = |bytes| FontRef::try_from_slice(bytes).expect("the embedded font is valid");
            let regular = include_bytes!(concat!(env!("OUT_DIR"), "/regular.metrics"));
            let bold = include_bytes!(concat!(env!("OUT_DIR"), "/bold.metrics"));
            [face(regular), face(bold)]
        });
        &FACES[usize::from(self.is_bold)]
    }

    /// DejaVu Sans is among the widest, so text that fits in it fits in a browser's own font too. plotters is not
    /// asked, since in a browser it measures through the DOM, which a worker lacks.
    pub fn width(&self, text: &str) -> f64 {
        let face = self.face().as_scaled((self.size * ZOOM) as f32);
        let (mut pixels, mut before): (f32, Option<GlyphId>) = (0.0, None);
        for glyph in text.chars().map(|c| face.glyph_id(c)) {
            pixels += face.h_advance(glyph);
            pixels += before.replace(glyph).map_or(0.0, |before| face.kern(before, glyph));
        }
        let wide_glyphs = text.width().saturating_sub(text.chars().count()) as f64 * self.size * 0.4;
        f64::from(pixels.trunc()) / ZOOM + wide_glyphs
    }

    /// Whether the embedded font has every glyph, and they run from left to right, which is all that plotters does.
    pub fn can_draw(&self, text: &str) -> bool {
        text.chars().all(|c| self.face().glyph_id(c).0 != 0) && !BidiInfo::new(text, None).has_rtl()
    }

    pub fn line_height(&self) -> f64 {
        self.size * 1.15
    }

    /// The text within `width`. What is cut is its middle, since names often differ only at their end.
    pub fn fitted(&self, text: &str, width: f64) -> String {
        let whole = printable(text);
        let chars: Vec<char> = whole.chars().collect();
        let cut = |kept: usize| {
            chars[..kept - kept / 2].iter().chain(&['…']).chain(&chars[chars.len() - kept / 2..]).collect::<String>()
        };
        if self.width(&whole) <= width {
            return whole;
        }
        let lengths: Vec<usize> = (0..chars.len()).collect();
        cut(lengths.partition_point(|&kept| self.width(&cut(kept)) <= width).saturating_sub(1))
    }

    /// The text in at most `most` lines, broken after spaces and plus signs.
    pub fn wrapped(&self, text: &str, width: f64, most: usize) -> Vec<String> {
        let text = printable(text);
        let measured = |text| {
            let width = self.width(str::trim_end(text));
            Word { text, width, space: self.width(text) - width }
        };
        let words: Vec<Word<'_>> = text.split_inclusive([' ', '+']).map(measured).collect();
        // The last line takes all that is left, and is then cut to fit.
        let mut widths = vec![width; most - 1];
        widths.push(f64::INFINITY);
        let joined = |line: &[Word<'_>]| line.iter().map(|word| word.text).collect::<String>();
        let lines = wrap_first_fit(&words, &widths).into_iter().filter(|line| !line.is_empty());
        lines.map(|line| self.fitted(joined(line).trim_end(), width)).collect()
    }
}

/// A word with the space after it, measured in a font.
#[derive(Debug)]
struct Word<'t> {
    text: &'t str,
    width: f64,
    space: f64,
}

impl Fragment for Word<'_> {
    fn width(&self) -> f64 {
        self.width
    }

    fn whitespace_width(&self) -> f64 {
        self.space
    }

    fn penalty_width(&self) -> f64 {
        0.0
    }
}

pub type Point = (f64, f64);

pub enum Shape {
    Box(Point, Point, RGBAColor),
    Path(Vec<Point>, RGBColor, f64),
    Area(Vec<Point>, RGBAColor),
    Dot(Point, f64, RGBColor),
    /// The point is at the text's middle height.
    Text(Point, String, Style, HPos),
}

/// A drawing that grows downward.
pub struct Canvas {
    pub width: f64,
    /// How far down it has got.
    pub y: f64,
    pub shapes: Vec<Shape>,
}

impl Canvas {
    pub fn new(width: f64) -> Self {
        Self { width, y: MARGIN, shapes: Vec::new() }
    }

    pub fn text(&mut self, at: Point, text: impl Into<String>, style: Style, anchor: HPos) {
        self.shapes.push(Shape::Text(at, text.into(), style, anchor));
    }

    pub fn line(&mut self, from: Point, to: Point, color: RGBColor, width: f64) {
        self.shapes.push(Shape::Path(vec![from, to], color, width));
    }

    /// Writes from `left` to the margin, and moves down past it.
    pub fn paragraph(&mut self, left: f64, text: &str, style: Style, most_lines: usize) {
        for line in style.wrapped(text, self.width - MARGIN - left, most_lines) {
            self.text((left, self.y + style.line_height() / 2.0), line, style, HPos::Left);
            self.y += style.line_height();
        }
    }

    /// A row of color keys, wrapping as needed.
    pub fn legend(&mut self, keys: impl Iterator<Item = (String, RGBColor)>) {
        const KEY: f64 = 16.0;
        let mut x = MARGIN;
        for (name, color) in keys {
            let name = LABEL.fitted(&name, self.width - 2.0 * MARGIN - KEY);
            if x > MARGIN && x + KEY + LABEL.width(&name) > self.width - MARGIN {
                (x, self.y) = (MARGIN, self.y + 18.0);
            }
            self.shapes.push(Shape::Box((x, self.y + 3.0), (x + 11.0, self.y + 14.0), color.into()));
            let width = LABEL.width(&name);
            self.text((x + KEY, self.y + 9.0), name, LABEL, HPos::Left);
            x += KEY + width + 14.0;
        }
        self.y += if x > MARGIN { 24.0 } else { 0.0 };
    }

    fn size(&self) -> (u32, u32) {
        ((self.width * ZOOM) as u32, (self.y.ceil() * ZOOM) as u32)
    }

    fn draw<B: DrawingBackend>(&self, area: &DrawingArea<B, Shift>) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
        let pixel = |&(x, y): &Point| ((x * ZOOM).round() as i32, (y * ZOOM).round() as i32);
        let pixels = |points: &[Point]| points.iter().map(pixel).collect::<Vec<(i32, i32)>>();
        area.fill(&PAPER)?;
        for shape in &self.shapes {
            match shape {
                Shape::Box(from, to, color) => area.draw(&Rectangle::new([pixel(from), pixel(to)], color.filled()))?,
                Shape::Path(points, color, width) => {
                    area.draw(&PathElement::new(pixels(points), color.stroke_width((width * ZOOM) as u32)))?
                }
                Shape::Area(points, color) => area.draw(&Polygon::new(pixels(points), color.filled()))?,
                Shape::Dot(at, radius, color) => {
                    area.draw(&Circle::new(pixel(at), (radius * ZOOM) as i32, color.filled()))?
                }
                Shape::Text(at, text, style, anchor) => {
                    area.draw_text(
                        text,
                        &style.font().color(&style.color).pos(Pos::new(*anchor, VPos::Center)),
                        pixel(at),
                    )?;
                }
            }
        }
        area.present()
    }

    pub fn svg(&self) -> String {
        let (mut svg, (width, height)) = (String::new(), self.size());
        self.draw(&SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area())
            .expect("drawing into memory cannot fail");
        let shown = format!("width=\"{}\" height=\"{}\"", self.width, self.y.ceil());
        svg.replacen(&format!("width=\"{width}\" height=\"{height}\""), &shown, 1).replace(" opacity=\"1\"", "")
    }

    #[cfg(feature = "native")]
    pub fn png(&self) -> Vec<u8> {
        static FONTS: std::sync::Once = std::sync::Once::new();
        FONTS.call_once(|| {
            for (weight, bytes) in
                [(FontStyle::Normal, dejavu::sans::regular()), (FontStyle::Bold, dejavu::sans::bold())]
            {
                assert!(plotters::style::register_font(FAMILY, weight, bytes).is_ok(), "the embedded font is valid");
            }
        });
        let (width, height) = self.size();
        let mut pixels = vec![0; 3 * width as usize * height as usize];
        self.draw(&BitMapBackend::with_buffer(&mut pixels, (width, height)).into_drawing_area())
            .expect("drawing into memory cannot fail");
        let mut bytes: Vec<u8> = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&pixels))
            .expect("encoding into memory cannot fail");
        bytes
    }
}
