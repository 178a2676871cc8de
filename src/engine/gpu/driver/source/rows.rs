//! Writes out how an invocation loads, masks and stores a row. The functions are in `shaders/step/edges.wgsl`.

use super::code::{Code, Value};
use crate::engine::gpu::driver::shape::Shape;
use crate::space::{Arena, Edges};

/// How a kernel deals with the board's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rim {
    Dead,
    Dish,
    /// A torus that fills its tiles, so that joining the texture's sides is enough.
    Wrap,
    /// A torus whose last column lies inside a tile.
    Seam,
}

impl Rim {
    pub fn of(arena: &Arena, shape: Shape) -> Self {
        match arena.edges {
            Edges::Dead => Self::Dead,
            Edges::Twisted(_) => unreachable!("engine::twisted stands in for them"),
            Edges::Dish => Self::Dish,
            Edges::Wrap if arena.size.width.is_multiple_of(shape.texels() * 128) => Self::Wrap,
            Edges::Wrap => Self::Seam,
        }
    }
}

/// One row of an invocation: for each word, its planes. A halo comes last.
pub type Row = Vec<Vec<Value>>;

#[derive(Clone, Copy)]
pub struct Rows {
    pub rim: Rim,
    pub shape: Shape,
    /// The planes that are loaded, and those of them that are stored.
    pub planes: usize,
    pub stored_planes: usize,
}

impl Rows {
    /// The texels that are loaded, counted from the tile's first.
    fn loaded(self) -> std::ops::Range<i32> {
        let beside = i32::from(self.shape.has_halo_word());
        -beside..self.shape.texels() as i32 + beside
    }

    /// For each word, which of its cells lie within `span`.
    fn span_masks(self, code: &mut Code, span: &str) -> Vec<Value> {
        let mut masks = Vec::new();
        for texel in 0..self.shape.texels() {
            let mask = code.define(format!("texel_mask({span}, x + {})", 128 * texel));
            masks.extend(words_of(code, &mask));
        }
        if self.shape.has_halo_word() {
            masks.push(code.define(format!("halo_mask({span}, x)")));
        }
        masks
    }

    /// What is the same for every row.
    pub fn declare_columns(self, code: &mut Code) {
        for (word, mask) in self.span_masks(code, "vec2(0, i32(board.width))").iter().enumerate() {
            code.body += &format!("let inside{word} = {mask};\n");
        }
        for (place, texel) in self.loaded().enumerate() {
            code.body += &format!("let column{place} = joined(tile.column + ({texel}));\n");
        }
        code.move_before_loop();
    }

    /// For each word, which cells exist in the row so far `below` row `y`. None on a torus.
    pub fn masks(self, code: &mut Code, below: i32) -> Vec<Value> {
        match self.rim {
            Rim::Wrap | Rim::Seam => Vec::new(),
            Rim::Dead => {
                let row = code.define(format!("row_mask(y + ({below}))"));
                let words = self.shape.words + u32::from(self.shape.has_halo_word());
                (0..words).map(|word| code.define(format!("inside{word} & {row}"))).collect()
            }
            Rim::Dish => {
                let span = code.define(format!("dish_span(y + ({below}))"));
                self.span_masks(code, &span)
            }
        }
    }

    /// Loads `row`, and moves that on.
    pub fn load(self, code: &mut Code) -> Row {
        let planes: Vec<Vec<Value>> =
            (0..self.planes).map(|plane| self.load_plane(code, plane)).collect();
        code.body += "row = select(row + 1u, 0u, row + 1u == board.stored_rows);\n";
        let word = |word: usize| planes.iter().map(|words| words[word].clone()).collect();
        (0..planes[0].len()).map(word).collect()
    }

    fn load_plane(self, code: &mut Code, plane: usize) -> Vec<Value> {
        let seam = (self.rim == Rim::Seam).then(|| code.define(format!("seam_of(row, {plane}u)")));
        let mut texels = Vec::new();
        for (place, texel) in self.loaded().enumerate() {
            let fetched = format!("fetch_input(column{place}, row, {plane}u)");
            texels.push(code.define(match &seam {
                Some(seam) => format!("across({seam}, tile.column + ({texel}), {fetched})"),
                None => fetched,
            }));
        }
        let (own, halo) = match &texels[..] {
            [before, own @ .., after] if self.shape.has_halo_word() => {
                (own, Some(code.define(format!("halo({before}, {after})"))))
            }
            own => (own, None),
        };
        own.iter().flat_map(|texel| words_of(code, texel)).chain(halo).collect()
    }

    /// Stores `row` so far `below` row `y`, if that is in the tile.
    pub fn store(self, code: &mut Code, row: &Row, below: i32) {
        let y = format!("u32(y + ({below}))");
        for texel in 0..self.shape.texels() as usize {
            let column = format!("u32(tile.column) + {texel}u");
            code.body += &format!("if {y} - tile.top < tile.rows");
            if texel > 0 && self.rim != Rim::Wrap {
                code.body += &format!(" && {column} < board.texels");
            }
            code.body += " {\n";
            let word = |word: usize, plane: usize| match self.rim {
                Rim::Seam => format!("{} & inside{word}", row[word][plane]),
                _ => row[word][plane].clone(),
            };
            for plane in 0..self.stored_planes {
                let words = [0, 1, 2, 3].map(|within| word(4 * texel + within, plane));
                let cells = format!("vec4({})", words.join(", "));
                code.body +=
                    &format!("store_interleaved({column}, stored({y}), {plane}u, {cells});\n");
            }
            code.body += "}\n";
        }
    }
}

fn words_of(code: &mut Code, texel: &str) -> [Value; 4] {
    ['x', 'y', 'z', 'w'].map(|word| code.define(format!("{texel}.{word}")))
}
