//! Every outside service, through every fault.
