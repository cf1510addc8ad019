//! A machine's processes, and the ports that they listen on.

mod answer;
mod tools;
