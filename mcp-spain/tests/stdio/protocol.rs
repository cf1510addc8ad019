//! Prompts, resources and completion.
