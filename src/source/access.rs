//! The files that a load can see: the disk, under an editor's buffers, and perhaps only a part of it.

use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::confinement::{Confinement, resolve};
use super::files;

/// Cheap to clone. The default is the whole disk.
#[derive(Clone, Debug, Default)]
pub struct Files {
    /// By resolved path.
    buffers: Arc<FxHashMap<PathBuf, Arc<[u8]>>>,
    confinement: Option<Arc<Confinement>>,
}

impl Files {
    /// These files, with `bytes` in place of whatever is saved at `path`.
    #[cfg_attr(not(test), expect(dead_code, reason = "it is for an editor"))]
    pub fn with_buffer(mut self, path: &Path, bytes: impl Into<Arc<[u8]>>) -> Files {
        let path = resolve(path).unwrap_or_else(|| path.to_owned());
        Arc::make_mut(&mut self.buffers).insert(path, bytes.into());
        self
    }

    /// These files, where every path that `confinement` refuses is like one that names nothing.
    pub fn confined(&self, confinement: Confinement) -> Files {
        Files { buffers: self.buffers.clone(), confinement: Some(confinement.into()) }
    }

    /// The answer does not depend on whether there is such a file.
    pub fn refuses(&self, path: &Path) -> bool {
        self.reach(path).is_none()
    }

    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let path = self.reach(path).ok_or(io::ErrorKind::PermissionDenied)?;
        self.buffers.get(&path).map_or_else(|| files::read(&path), |bytes| Ok(bytes.to_vec()))
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.reach(path).is_some_and(|it| self.buffers.contains_key(&it) || it.is_file())
    }

    /// Whether the path itself is a symbolic link, wherever that leads.
    pub fn is_link(&self, path: &Path) -> bool {
        path.is_symlink()
    }

    pub fn is_buffer(&self, path: &Path) -> bool {
        self.reach(path).is_some_and(|it| self.buffers.contains_key(&it))
    }

    /// The one name of a file or folder that exists.
    pub fn canonical(&self, path: &Path) -> Option<PathBuf> {
        let path = self.reach(path)?;
        if self.buffers.contains_key(&path) { Some(path) } else { path.canonicalize().ok() }
    }

    /// `None` for a buffer, of which the disk knows nothing.
    pub fn metadata(&self, path: &Path) -> Option<Metadata> {
        self.reach(path).filter(|it| !self.buffers.contains_key(it))?.metadata().ok()
    }

    /// The path by which to ask the disk. Under confinement it is the very one that was judged.
    fn reach(&self, path: &Path) -> Option<PathBuf> {
        match &self.confinement {
            Some(confinement) => resolve(path).filter(|it| confinement.allows(it)),
            None if self.buffers.is_empty() => Some(path.to_owned()),
            None => resolve(path).filter(|it| self.buffers.contains_key(it)).or(Some(path.into())),
        }
    }
}
