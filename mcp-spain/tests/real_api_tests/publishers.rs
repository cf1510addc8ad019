use mcp_common::testing::assert_mentions;
use serde_json::json;

use crate::ask;

#[tokio::test]
#[ignore = "calls app.bde.es"]
async fn every_mortgage_rate_is_current_and_has_its_history() {
    for indicator in ["euribor", "euribor_6m", "euribor_3m", "irph"] {
        let answer = ask("get_statistic", json!({"indicator": indicator})).await.to_string();
        assert!(answer.contains("\"values\"") && !answer.contains("Frozen") && !answer.contains("Missing"), "{answer}");
    }
    let lowest = json!({"indicator": "euribor", "date_from": "2021-01", "date_to": "2021-01"});
    assert_mentions(ask("get_statistic", lowest).await["summary"].clone(), &["-0.505 % for 2021-01"]);
}

#[tokio::test]
#[ignore = "calls ec.europa.eu"]
async fn a_foreign_number_a_spanish_one_and_one_that_is_not_registered() {
    let answer =
        ask("validate_identifier", json!({"values": "BE0417497106, A28015865, BE0999999922", "vies": true})).await;
    let said = ["Anheuser-Busch", "ESA28015865 is valid in VIES.", "BE0999999922 is not valid"];
    assert_mentions(answer["summary"].clone(), &said);
}

#[tokio::test]
#[ignore = "calls servicios.ine.es"]
async fn the_income_of_a_city_and_of_a_village() {
    for (town, said) in
        [("Valladolid", "16356 Euros for 2023"), ("Abengibre", "Euros for 2023"), ("Madrid", "Euros for 2023")]
    {
        let arguments = json!({"indicator": "income", "filters": town, "date_from": "2023", "date_to": "2023"});
        assert_mentions(ask("get_statistic", arguments).await["summary"].clone(), &[town, said]);
    }
}
