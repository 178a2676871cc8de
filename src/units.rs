//! Numbers as people read them.

use crate::big::Big;

/// `1234567` as `1,234,567`.
pub fn count(number: impl Into<Big>) -> String {
    let digits = number.into().to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// As [`count`] up to a trillion, and from there on as `1.234e56`, which is cut and not rounded.
pub fn brief(number: impl Into<Big>) -> String {
    let number: Big = number.into();
    let digits = number.to_string();
    if digits.len() <= 12 {
        return count(number);
    }
    format!("{}.{}e{}", &digits[..1], &digits[1..4], digits.len() - 1)
}

/// A number and a noun with a regular plural: `1 soup`, `2,000 soups`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// Three significant digits and a metric prefix: `12.3 G`.
pub fn metric(number: f64) -> String {
    const PREFIXES: [&str; 6] = ["", " k", " M", " G", " T", " P"];
    if number >= 0.9995e18 {
        return format!("{number:.2e}");
    }
    let thousands =
        (1..PREFIXES.len()).take_while(|&n| number >= 0.9995 * 1000_f64.powi(n as i32)).count();
    let scaled = number / 1000_f64.powi(thousands as i32);
    let decimals = [99.95, 9.995].iter().filter(|&&bound| scaled < bound && scaled != 0.0).count();
    format!("{scaled:.decimals$}{}", PREFIXES[thousands])
}

/// A share from 0 to 1 as a percentage with two significant digits or more.
pub fn percent(share: f64) -> String {
    let percent = 100.0 * share;
    let decimals =
        if percent > 0.0 { (1.0 - percent.log10().floor()).clamp(0.0, 9.0) as usize } else { 0 };
    format!("{percent:.decimals$}%")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_rounded_to_what_matters() {
        let rounded = [0.0, 7.0, 999.4, 999.6, 12_345.0, 4.56e10].map(metric);
        assert_eq!(rounded, ["0", "7.00", "999", "1.00 k", "12.3 k", "45.6 G"]);
        assert_eq!([0, 999, 1_234_567].map(count), ["0", "999", "1,234,567"]);
        assert_eq!(brief(999_999_999_999), "999,999,999,999");
        assert_eq!(brief(Big::power_of_two(70)), "1.180e21");
        assert_eq!([0.0, 0.000_012_3, 0.034, 1.0].map(percent), ["0%", "0.0012%", "3.4%", "100%"]);
    }
}
