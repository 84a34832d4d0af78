//! Keeps a file from making us open a network share.
//!
//! Windows logs in to any computer that a path such as `//host/share/a.png` names, with the user's own credentials. A
//! scene may come from anyone, so a share is opened only once the user has chosen something on it.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf, Prefix};
use std::sync::Mutex;

use super::locked;

/// The shares on which the user has chosen a file or a folder since the program started.
static CHOSEN_SHARES: Mutex<BTreeSet<Share>> = Mutex::new(BTreeSet::new());

/// Where a path leads that is on no drive. Its names are in lower case, since Windows ignores their case.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Share {
    Named {
        host: OsString,
        name: OsString,
    },
    /// A path such as `//./UNC/host/share/a.png` goes through a device, which may lead to any computer. So each folder
    /// behind a device counts as a share of its own.
    BehindDevice {
        folder: OsString,
    },
}

impl Share {
    /// Returns `None` for a path on a drive, and for every path on a system other than Windows.
    fn of(path: &Path) -> Option<Self> {
        let Component::Prefix(prefix) = path.components().next()? else { return None };
        Self::of_prefix(prefix.kind(), path.parent().unwrap_or(path))
    }

    fn of_prefix(prefix: Prefix, folder: &Path) -> Option<Self> {
        match prefix {
            Prefix::Disk(_) | Prefix::VerbatimDisk(_) => None,
            // Rust takes the start of `//?/UNC/host/share` for a host named "?", but Windows takes it for a device.
            Prefix::UNC(host, name) | Prefix::VerbatimUNC(host, name) if host != "?" => {
                Some(Self::Named { host: host.to_ascii_lowercase(), name: name.to_ascii_lowercase() })
            }
            _ => Some(Self::BehindDevice { folder: folder.as_os_str().to_ascii_lowercase() }),
        }
    }
}

/// Resolves the links in a path. A path on a share comes back as `\\host\share`, which is how a scene names it, and not
/// in the system's long form `\\?\UNC\host\share`.
pub fn canonicalize(path: &Path) -> Option<PathBuf> {
    let real_path = dunce::canonicalize(path).ok()?;
    let on_share = real_path.to_str().and_then(|text| text.strip_prefix(r"\\?\UNC\"));
    let short_form = on_share.map(|rest| PathBuf::from(format!(r"\\{rest}")));
    Some(short_form.unwrap_or(real_path))
}

/// Notes that a path comes from the user or from the system, and not from a file's text.
pub fn trust(path: &Path) {
    locked(&CHOSEN_SHARES).extend(Share::of(path));
}

/// Whether a path is on a share on which the user has chosen nothing.
pub fn is_forbidden(path: &Path) -> bool {
    Share::of(path).is_some_and(|share| !locked(&CHOSEN_SHARES).contains(&share))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn share(prefix: Prefix, folder: &str) -> Option<Share> {
        Share::of_prefix(prefix, folder.as_ref())
    }

    fn unc<'a>(host: &'a str, name: &'a str) -> Prefix<'a> {
        Prefix::UNC(host.as_ref(), name.as_ref())
    }

    #[test]
    fn a_share_is_the_same_however_it_is_spelt_and_a_drive_is_none() {
        let verbatim = Prefix::VerbatimUNC("HOST".as_ref(), "Home".as_ref());
        assert_eq!(share(verbatim, "a").unwrap(), share(unc("host", "home"), "b").unwrap());
        assert_ne!(share(unc("host", "home"), ""), share(unc("other", "home"), ""));
        assert_eq!([Prefix::Disk(b'C'), Prefix::VerbatimDisk(b'Z')].map(|drive| share(drive, "")), [None, None]);
    }

    #[test]
    fn one_host_behind_a_device_does_not_stand_for_the_others() {
        for device in [Prefix::DeviceNS("UNC".as_ref()), Prefix::Verbatim("GLOBALROOT".as_ref()), unc("?", "UNC")] {
            assert_ne!(share(device, "host/home").unwrap(), share(device, "other/home").unwrap());
        }
    }
}
