//! The expected values of `real_api_tests`, against the recordings.

#[path = "../real_api_tests/cases.rs"]
mod cases;

#[tokio::test]
#[ignore = "needs the recordings"]
async fn the_recordings_give_what_is_expected_of_the_live_services() {
    let (mut session, [openf1, _jolpica], _sandbox) = crate::results::start("").await;
    cases::check(&mut session, cases::openf1()).await;
    assert!(openf1.hits().await.len() < 30);
    cases::check(&mut session, cases::recorded_jolpica()).await;
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn the_recorded_release_gives_what_is_expected_of_the_latest() {
    let (mut session, _rig) = crate::f1db::start().await;
    cases::check(&mut session, cases::f1db()).await;
}
