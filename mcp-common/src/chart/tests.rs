use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn labels(ticks: ticks::Ticks) -> Vec<String> {
    ticks.into_iter().map(|(_, label)| label).collect()
}

fn one_line(name: &str, values: &[f64]) -> Chart {
    let points = values.iter().enumerate().map(|(index, value)| (index as f64, *value));
    Chart::lines("Año", Across::Count("Lap".into()), vec![Panel::new("s", vec![Line::new(name, points)])])
}

#[test]
fn ticks_are_round_and_written_in_their_unit() {
    assert_eq!(labels(Format::Number.ticks((-0.11, 0.31), 5.0)), ["-0.1", "0", "0.1", "0.2", "0.3"]);
    assert_eq!(labels(Format::Number.ticks((47.1e6, 48.6e6), 4.0)), ["47.5M", "48.0M", "48.5M"]);
    assert_eq!(labels(Format::Bytes.ticks((0.0, 3.3e9), 4.0)), ["0", "1 GiB", "2 GiB", "3 GiB"]);
    assert_eq!(labels(Format::Minutes.ticks((59.4, 60.6), 3.0)), ["0:59.5", "1:00.0", "1:00.5"]);
    assert_eq!(labels(Format::Rank.ticks((0.5, 3.5), 10.0)), ["1", "2", "3"]);
    assert_eq!(labels(Format::Switch.ticks((-0.15, 1.15), 3.0)), ["off", "on"]);
    let start = 1_700_000_000.0;
    assert_eq!(labels(Across::Time.ticks((start, start + 1500.0)))[..2], ["22:15", "22:20"]);
    assert_eq!(labels(Across::Dates.ticks((start, start + 3e7)))[..2], ["Jan 2024", "Mar 2024"]);
    assert_eq!(labels(Across::Dates.ticks((0.0, start)))[..2], ["1970", "1980"]);
}

#[test]
fn text_stays_text_and_private_text_is_masked() {
    let svg = one_line("</text><image href='x'/>&\u{7}\u{ffff} token=abc", &[1.0, 2.0]).svg(Data::Private).unwrap();
    assert!(svg.contains("&lt;/text&gt;&lt;image href='x'/&gt;&amp; token=***"), "{svg}");
    assert!(raster::png(&svg).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn odd_values_draw_finite_shapes_or_nothing() {
    for values in [&[5.0][..], &[0.0, 0.0], &[1e-300, 2e-300], &[1e300, f64::NAN, -1e300], &[0.3, 0.1 + 0.2]] {
        let svg = one_line("a", values).svg(Data::Public).unwrap();
        assert!(!svg.contains("NaN") && !svg.contains("inf"), "{values:?}: {svg}");
    }
    assert_eq!(one_line("a", &[f64::NAN, f64::INFINITY]).png(Data::Public), Ok(None));
    assert_eq!(Chart::outline("Empty", Vec::new()).png(Data::Public), Ok(None));
}

#[test]
fn ten_lines_of_noise_fit_the_file_size() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut noise = |name| Line::new(format!("n{name}"), (0..240).map(|at| (f64::from(at * 15), random.f64())));
    let chart = Chart::lines("Noise", Across::Time, vec![Panel::new("Share", (0..10).map(&mut noise).collect())]);
    assert!(chart.png(Data::Public).unwrap().unwrap().len() < 150_000);
}

#[test]
fn the_label_of_a_mark_moves_aside_for_its_neighbour_but_not_off_its_mark() {
    let chart = one_line("a", &[1.0; 60]).mark(9.5, 11.5, "SC").mark(11.5, 13.5, "Red flag").mark(13.0, 13.0, "Third");
    let svg = chart.svg(Data::Public).unwrap();
    assert_eq!([">SC<", ">Red flag<", ">Third<"].map(|label| svg.contains(label)), [true, true, false]);
}

#[test]
fn bands_of_one_name_have_one_key_and_crowd_out_no_label() {
    let blue = Colour(0x3D_9B_FF);
    let chart = one_line("a", &[1.0; 60]).band(blue, 9.0, 11.0, "Rain").band(blue, 30.0, 40.0, "Rain");
    let svg = chart.mark(9.5, 11.5, "SC").svg(Data::Public).unwrap();
    assert_eq!([">Rain<", ">SC<"].map(|label| svg.matches(label).count()), [1, 1]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_read_back_from_the_svg(name in r#"x([<>&'"; ñ🏁\x00-\x1f\x7f\x{ffff}]|&lt;|]]>|<!--){0,4}x"#) {
        let svg = one_line(&name, &[1.0, 2.0]).svg(Data::Public).unwrap();
        let document = resvg::usvg::roxmltree::Document::parse(&svg).unwrap();
        let visible = crate::text::strip_controls(&name).replace('\u{ffff}', "");
        prop_assert!(document.descendants().any(|node| node.text() == Some(&visible)), "{}", svg);
    }
}
