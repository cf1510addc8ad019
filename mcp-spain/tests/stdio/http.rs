//! Serving over Streamable HTTP.
