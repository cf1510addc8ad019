//! Seeded arguments for any tool.
