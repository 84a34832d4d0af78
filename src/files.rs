//! Where bytes come from and go to: the disk, and the assets built into the program.

use std::{
    borrow::Cow,
    env, fmt, fs,
    io::{self, Cursor, Write},
    path::{Path, PathBuf},
    sync::LazyLock,
    time::SystemTime,
};

use image::{ImageFormat, RgbImage};
use include_dir::{Dir, include_dir};
use path_clean::PathClean;

use crate::{
    diagnostic::{Diagnostic, Result},
    locale::msg,
};

pub static EMBEDDED: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/assets");

/// How a scene file names an embedded asset.
const BUILTIN_PREFIX: &str = "builtin:";

/// Under `cargo run` in a checkout, `assets/` stands in for the embedded copies, so that edits to it reload.
static CHECKOUT_ASSETS: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let folder = Path::new(&env::var_os("CARGO_MANIFEST_DIR")?).join("assets");
    (env::var("CARGO_PKG_NAME").as_deref() == Ok(env!("CARGO_PKG_NAME")) && folder.is_dir()).then_some(folder)
});

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// Absolute.
    Disk(PathBuf),
    /// Relative to `assets/`.
    Builtin(PathBuf),
}

/// Differs whenever a file has been written, replaced, deleted or created.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// Inode and time of change, which tell apart files that were copied with their times.
    identity: (u64, i64, i64),
}

impl Source {
    /// The folder's links are resolved, so that `..` means what it does to the system. The file's own link is kept,
    /// so that pointing it elsewhere is seen as a change.
    pub fn disk(path: &Path) -> Self {
        let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let resolved = || Some(dunce::canonicalize(absolute.parent()?).ok()?.join(absolute.file_name()?));
        Self::Disk(resolved().unwrap_or_else(|| absolute.clean()))
    }

    pub fn builtin(path: &str) -> Self {
        Self::Builtin(path.into())
    }

    pub fn path(&self) -> &Path {
        let (Self::Disk(path) | Self::Builtin(path)) = self;
        path
    }

    pub fn file_name(&self) -> String {
        self.path().file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// In lower case.
    pub fn extension(&self) -> String {
        self.path().extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// The file that this one means by `written`.
    pub fn resolve(&self, written: &str) -> Self {
        let written = written.replace('\\', "/");
        if let Some(name) = written.strip_prefix(BUILTIN_PREFIX) {
            return Self::Builtin(Path::new(name).clean());
        }
        let path = self.path().parent().unwrap_or(Path::new("")).join(written).clean();
        if path.is_absolute() { Self::Disk(path) } else { Self::Builtin(path) }
    }

    /// How the file `from` must spell this one: the inverse of [`Self::resolve`].
    pub fn spelt_from(&self, from: &Self) -> String {
        let path = match (self, from) {
            (Self::Builtin(_), _) => return self.to_string(),
            (Self::Disk(path), Self::Disk(from)) => from.parent().and_then(|folder| pathdiff::diff_paths(path, folder)),
            (Self::Disk(_), Self::Builtin(_)) => None,
        };
        path.as_deref().unwrap_or(self.path()).to_string_lossy().replace('\\', "/")
    }

    fn on_disk(&self) -> Option<PathBuf> {
        match self {
            Self::Disk(path) => Some(path.clone()),
            Self::Builtin(path) => Some(CHECKOUT_ASSETS.as_ref()?.join(path)),
        }
    }

    pub fn stamp(&self) -> Stamp {
        let Some(Ok(metadata)) = self.on_disk().map(fs::metadata) else { return Stamp::default() };
        #[cfg(unix)]
        let identity = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let identity = (0, 0, 0);
        Stamp { length: metadata.len(), modified: metadata.modified().ok(), identity }
    }

    /// Reads an ordinary, non-empty file of at most `limit` bytes. Pipes and devices are never opened.
    pub fn read(&self, limit: u64) -> Result<Cow<'static, [u8]>> {
        let unreadable = |error: io::Error| match error.kind() {
            io::ErrorKind::NotFound => Diagnostic::new(self, msg!("file-missing")),
            _ => Diagnostic::new(self, msg!("file-unreadable", detail = error)),
        };
        let Some(path) = self.on_disk() else {
            let file = EMBEDDED.get_file(self.path()).ok_or_else(|| unreadable(io::ErrorKind::NotFound.into()))?;
            return Ok(file.contents().into());
        };
        let metadata = fs::metadata(&path).map_err(unreadable)?;
        let cause = match metadata.len() {
            _ if !metadata.is_file() => msg!("file-not-ordinary"),
            0 => msg!("file-empty"),
            length if length > limit => msg!("file-too-large", limit = limit as f64 / f64::from(1 << 20)),
            _ => return Ok(fs::read(&path).map_err(unreadable)?.into()),
        };
        Err(Diagnostic::new(self, cause))
    }

    pub fn read_text(&self, limit: u64) -> Result<String> {
        let bytes = self.read(limit)?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        if malformed {
            let span = text.find(char::REPLACEMENT_CHARACTER).map(|start| start..start);
            return Err(Diagnostic::new(self, msg!("file-not-utf8")).at(&text, span));
        }
        Ok(text.into_owned())
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Builtin(path) => write!(f, "{BUILTIN_PREFIX}{}", path.to_string_lossy().replace('\\', "/")),
            Self::Disk(path) => {
                let nearby = env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok());
                nearby.filter(|path| !path.as_os_str().is_empty()).unwrap_or(path).display().fmt(f)
            }
        }
    }
}

/// Replaces a file whole or not at all, through links and keeping its permissions.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let target = behind_links(path)?;
        let old = fs::metadata(&target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // Such as /dev/null, which a rename would destroy.
            return fs::write(path, bytes);
        }
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let folder = target.parent().unwrap_or(Path::new("."));
        let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(bytes)?;
        if let Some(old) = old {
            unless_refused(file.as_file().set_permissions(old.permissions()))?;
        }
        unless_refused(file.as_file().sync_all())?;
        file.persist(target)?;
        Ok(())
    };
    write().map_err(|error| Diagnostic::new(path.display(), msg!("file-unwritable", detail = error)))
}

/// Unlike `canonicalize`, it also follows a link to a file that is not there yet.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(next) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(next);
    }
    fs::canonicalize(path)
}

/// Network shares refuse `fsync` and `chmod`, each with an error of its own. Only lost data is a failure.
fn unless_refused(outcome: io::Result<()>) -> io::Result<()> {
    const EIO: i32 = 5;
    let loses_data = |error: &io::Error| {
        matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
            || (cfg!(unix) && error.raw_os_error() == Some(EIO))
    };
    outcome.or_else(|error| if loses_data(&error) { Err(error) } else { Ok(()) })
}

pub fn write_png(path: &Path, picture: &RgbImage) -> Result<()> {
    let mut bytes = Cursor::new(Vec::new());
    picture
        .write_to(&mut bytes, ImageFormat::Png)
        .map_err(|error| Diagnostic::new(path.display(), msg!("file-unwritable", detail = error)))?;
    write_atomically(path, bytes.get_ref())
}
