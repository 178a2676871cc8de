//! The three grids, and where their cells lie.
//!
//! In *board coordinates* cell (x, y) has its centre at (x + ½, y + ½). The *plane* is what the
//! eye sees: neighbouring centres are 1 apart, so on hexagons it is the board sheared. On triangles
//! it is the board stretched, so that each is equilateral with sides of 2.

const ROW_HEIGHT: f64 = 0.866_025_403_784_438_6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lattice {
    Square,
    Hex,
    /// A cell whose x + y is even points down, and the others up. Only Larger than Life has it.
    Triangle,
}

impl Lattice {
    /// The offsets of the cells that share an edge with a cell. A triangle has three of them.
    pub fn sides(self) -> &'static [[i32; 2]] {
        match self {
            Self::Square | Self::Triangle => &[[0, -1], [-1, 0], [1, 0], [0, 1]],
            Self::Hex => &[[-1, -1], [0, -1], [-1, 0], [1, 0], [0, 1], [1, 1]],
        }
    }

    /// The offsets of the cells that touch a cell, if only at a corner.
    pub fn neighbours(self) -> &'static [[i32; 2]] {
        match self {
            Self::Square | Self::Triangle => {
                &[[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]]
            }
            Self::Hex => self.sides(),
        }
    }

    /// What a rule's string ends in.
    pub fn suffix(self) -> &'static str {
        if self == Self::Hex { "H" } else { "" }
    }

    pub fn to_plane(self, [x, y]: [f64; 2]) -> [f64; 2] {
        match self {
            Self::Square => [x, y],
            Self::Hex => [x - y / 2.0, y * ROW_HEIGHT],
            Self::Triangle => [x, y * 2.0 * ROW_HEIGHT],
        }
    }

    pub fn to_board(self, [x, y]: [f64; 2]) -> [f64; 2] {
        match self {
            Self::Square => [x, y],
            Self::Hex => [x + y / ROW_HEIGHT / 2.0, y / ROW_HEIGHT],
            Self::Triangle => [x, y / ROW_HEIGHT / 2.0],
        }
    }

    /// The cell that covers a point in board coordinates.
    pub fn cell_at(self, point: [f64; 2]) -> [i64; 2] {
        let [x, y] = point.map(f64::floor);
        // Within the unit square, a hexagon gives up two corners to its neighbours.
        let (dx, dy) = (point[0] - x - 0.5, point[1] - y - 0.5);
        let (along_x, along_y) = (dx - dy / 2.0, dy - dx / 2.0);
        let [step_x, step_y] = match self {
            Self::Hex if along_x.abs().max(along_y.abs()) <= 0.5 => [0.0, 0.0],
            Self::Hex if along_x.abs() >= along_y.abs() => [along_x.signum(), 0.0],
            Self::Hex => [0.0, along_y.signum()],
            // A triangle gives up the two corners beside its point.
            Self::Triangle if dx.abs() > 0.5 + if (x + y) % 2.0 == 0.0 { -dy } else { dy } => {
                [dx.signum(), 0.0]
            }
            Self::Square | Self::Triangle => [0.0, 0.0],
        };
        [(x + step_x) as i64, (y + step_y) as i64]
    }
}
