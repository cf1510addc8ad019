//! The chart that comes with an answer.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::Session;

/// A decoded chart.
pub struct Picture {
    pixels: Vec<u8>,
}

impl Picture {
    /// How many pixels have just this `0xRRGGBB` colour.
    pub fn pixels_of(&self, colour: u32) -> usize {
        self.pixels.chunks(3).filter(|pixel| *pixel == &colour.to_be_bytes()[1..]).count()
    }
}

impl Session {
    /// Calls with `chart=true`, and checks that a PNG of the promised width and size comes beside the answer.
    pub async fn chart(&mut self, tool: &str, mut arguments: Value) -> (Value, Picture) {
        arguments["chart"] = true.into();
        let mut reply = self.request("tools/call", json!({"name": tool, "arguments": arguments})).await;
        let image = reply["result"]["content"][1].take();
        assert_eq!(image["mimeType"], "image/png", "no chart in {reply}");
        let file = STANDARD.decode(image["data"].as_str().unwrap_or_default()).expect("base64");
        assert!(file.len() < 150_000, "the chart has {} bytes", file.len());
        let mut decoder = png::Decoder::new(std::io::Cursor::new(file));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().expect("a PNG");
        let mut pixels = vec![0; reader.output_buffer_size().expect("a picture that fits in memory")];
        assert_eq!(reader.next_frame(&mut pixels).expect("a whole picture").width, 1000);
        let answer = reply["result"]["structuredContent"].take();
        assert!(answer.is_object(), "no structured answer beside the chart: {reply}");
        (answer, Picture { pixels })
    }
}
