use crate::view::theme::{Stock, Theme};

#[test]
fn live_cells_stand_out_in_every_theme() {
    let lightness =
        |[r, g, b]: [u8; 3]| 0.3 * f32::from(r) + 0.59 * f32::from(g) + 0.11 * f32::from(b);
    for stock in Stock::ALL {
        let Theme { background, gradient, .. } = stock.theme();
        for colour in gradient {
            assert!(
                (lightness(colour) - lightness(background)).abs() > 64.0,
                "{stock:?} {colour:?}"
            );
        }
    }
}

#[test]
fn every_theme_tells_the_heights_of_a_pile_apart() {
    for stock in Stock::ALL {
        let colours = stock.theme().shades(&"Sandpile".parse().unwrap());
        for (a, b) in (0..=4).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let distance: u32 =
                (0..3).map(|i| u32::from(colours[a][i].abs_diff(colours[b][i]))).sum();
            assert!(distance > 70, "{stock:?}: {a} and {b} grains are {distance} apart");
        }
    }
}
