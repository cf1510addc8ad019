//! Users' questions, each answered by one call.
