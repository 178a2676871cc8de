use super::*;
use crate::view::theme::{Stock, Theme, contrast};
use crate::view::tones::{FIRST_LIVE_TONE, FRESH_TRAIL, THINNEST_TONE};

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

#[test]
fn in_every_theme_the_dead_look_dead_and_the_thinnest_life_shows_from_afar() {
    for stock in Stock::ALL {
        let against_ground = |level: u32, tone: u8| {
            let blocks = Blocks { level, first: Point::ORIGIN, size: Size::new(1, 1) };
            let [r, g, b, _] =
                stock.theme().palette(&look(blocks), &Rule::life())[usize::from(tone)];
            contrast([[r, g, b], stock.theme().background])
        };
        let dimmest_live =
            (FIRST_LIVE_TONE..=255).map(|tone| against_ground(0, tone)).fold(99.0, f32::min);
        let (trail, thinnest) = (against_ground(0, FRESH_TRAIL), against_ground(3, THINNEST_TONE));
        assert!(trail < 1.5 && dimmest_live > 2.0 * trail, "{stock:?}: {trail}, {dimmest_live}");
        assert!(thinnest > 2.0, "{stock:?}: {thinnest}");
    }
}
