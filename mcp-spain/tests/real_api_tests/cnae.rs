use mcp_common::testing::assert_mentions;
use serde_json::json;

use crate::ask;

#[tokio::test]
#[ignore = "calls www.ine.es"]
async fn correspondence_workbook() {
    assert_mentions(ask("lookup_cnae", json!({"code": "5610", "version": "2009"})).await, &["5611", "5612"]);
}
