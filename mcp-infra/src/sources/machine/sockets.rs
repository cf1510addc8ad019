//! Listening sockets and their owners, from Linux's `/proc`.

use std::collections::{BTreeSet, HashMap};
use std::net::{IpAddr, SocketAddr};
use std::{fmt, fs};

use super::files::{Files, OwnFiles, PrintedFiles};

const TCP_LISTENING: &str = "0A";
const UDP_UNCONNECTED: &str = "07";

#[derive(Debug)]
pub(crate) struct Listener {
    pub protocol: &'static str,
    pub address: SocketAddr,
    pub uid: u32,
    /// Empty when the owner is hidden from this user, or is the kernel.
    pub pids: BTreeSet<u32>,
}

impl fmt::Display for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.address, self.protocol)
    }
}

/// This machine's, by port. `None` where the system does not tell.
pub(crate) fn listeners() -> Option<Vec<Listener>> {
    let pids = fs::read_dir("/proc").ok()?.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    with_owners(&OwnFiles, pids.flat_map(|pid| socket_inodes(pid).map(move |inode| (pid, inode))))
}

/// Another machine's, from its tables and a long listing of each process's descriptors.
pub(super) fn printed_listeners(printed: &str) -> Option<Vec<Listener>> {
    let mut pid = None;
    let owner = |line: &str| {
        if let Some(path) = line.strip_prefix("/proc/") {
            pid = path.split('/').next()?.parse().ok();
        }
        pid.zip(inode_of(line.split_once(" -> ")?.1))
    };
    with_owners(&PrintedFiles::parse(printed), printed.lines().filter_map(owner))
}

/// `owners` are process ids, each with the inode of a socket that it holds.
fn with_owners(files: &impl Files, owners: impl Iterator<Item = (u32, u64)>) -> Option<Vec<Listener>> {
    let table = |name: &str| files.read(&format!("/proc/net/{name}"));
    let tcp = table("tcp")? + &table("tcp6").unwrap_or_default();
    let udp = table("udp").unwrap_or_default() + &table("udp6").unwrap_or_default();
    let mut by_inode: HashMap<_, _> =
        parse(&tcp, "tcp", TCP_LISTENING).chain(parse(&udp, "udp", UDP_UNCONNECTED)).collect();
    for (pid, inode) in owners {
        by_inode.entry(inode).and_modify(|listener| listener.pids.extend([pid]));
    }
    let mut listeners: Vec<_> = by_inode.into_values().collect();
    listeners.sort_by_key(|listener| (listener.address.port(), listener.protocol, listener.address));
    Some(listeners)
}

fn inode_of(target: &str) -> Option<u64> {
    target.strip_prefix("socket:[")?.strip_suffix(']')?.parse().ok()
}

fn socket_inodes(pid: u32) -> impl Iterator<Item = u64> {
    fs::read_dir(format!("/proc/{pid}/fd"))
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|descriptor| inode_of(fs::read_link(descriptor.path()).ok()?.to_str()?))
}

fn parse(table: &str, protocol: &'static str, wanted_state: &str) -> impl Iterator<Item = (u64, Listener)> {
    table.lines().filter_map(move |line| {
        let fields: Vec<_> = line.split_whitespace().collect();
        let [_, local, _, state, _, _, _, uid, _, inode, ..] = fields[..] else { return None };
        let address = parse_address(local).filter(|_| state == wanted_state)?;
        Some((inode.parse().ok()?, Listener { protocol, address, uid: uid.parse().ok()?, pids: BTreeSet::new() }))
    })
}

/// The kernel prints an address as 32-bit words in the machine's own byte order.
fn parse_address(hex: &str) -> Option<SocketAddr> {
    let (ip, port) = hex.split_once(':')?;
    let word = |start| Some(u32::from_str_radix(ip.get(start..start + 8)?, 16).ok()?.to_ne_bytes());
    let bytes = (0..ip.len()).step_by(8).map(word).collect::<Option<Vec<_>>>()?.concat();
    let ip = <[u8; 4]>::try_from(&bytes[..])
        .map(IpAddr::from)
        .or_else(|_| <[u8; 16]>::try_from(&bytes[..]).map(IpAddr::from))
        .ok()?;
    Some(SocketAddr::new(ip.to_canonical(), u16::from_str_radix(port, 16).ok()?))
}

#[cfg(all(test, target_endian = "little"))]
mod tests {
    #[test]
    fn only_listening_sockets_are_read_in_both_families() {
        let table = "  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode
   0: 0100007F:1F90 00000000:0000 0A 00000000:00000000 00:00000000 00000000    33        0 11 1
   1: 0100007F:1F90 0100007F:C000 01 00000000:00000000 00:00000000 00000000    33        0 12 1
   0: 00000000000000000000000001000000:0016 00000000000000000000000000000000:0000 0A 0:0 0:0 0 0 0 13 1";
        let read: Vec<_> = super::parse(table, "tcp", "0A")
            .map(|(inode, socket)| format!("{inode} {socket} {}", socket.uid))
            .collect();
        assert_eq!(read, ["11 127.0.0.1:8080/tcp 33", "13 [::1]:22/tcp 0"]);
    }
}
