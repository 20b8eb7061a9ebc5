//! The files that a load can see: the disk, under an editor's buffers, and perhaps only a part of it.

use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::confinement::{Confinement, resolve};
use super::files;
use super::sightings::{Sighting, Sightings};

/// Cheap to clone. The default is the whole disk.
#[derive(Clone, Debug, Default)]
pub struct Files {
    /// By resolved path.
    buffers: Arc<FxHashMap<PathBuf, Arc<[u8]>>>,
    confinement: Option<Arc<Confinement>>,
    /// Shared by its clones.
    sightings: Option<Arc<Mutex<Sightings>>>,
}

impl Files {
    /// These files, with `bytes` in place of whatever is saved at `path`.
    pub fn with_buffer(mut self, path: &Path, bytes: impl Into<Arc<[u8]>>) -> Files {
        let path = resolve(path).unwrap_or_else(|| path.to_owned());
        Arc::make_mut(&mut self.buffers).insert(path, bytes.into());
        self
    }

    /// These files, where every path that `confinement` refuses is like one that names nothing.
    pub fn confined(&self, confinement: Confinement) -> Files {
        Files { confinement: Some(confinement.into()), ..self.clone() }
    }

    /// These files, which from now on note each one that is asked for.
    pub fn noting(self) -> Files {
        Files { sightings: Some(Arc::default()), ..self }
    }

    pub fn sightings(&self) -> Sightings {
        self.noted().map(|it| it.clone()).unwrap_or_default()
    }

    /// Notes these too, since what came of them is used again.
    pub fn rely_on(&self, earlier: &Sightings) {
        self.noted().into_iter().for_each(|mut it| it.0.extend(earlier.0.clone()));
    }

    /// Whether no file has changed since.
    pub fn agree_with(&self, earlier: &Sightings) -> bool {
        earlier.0.iter().all(|(path, seen)| self.sighting(path) == *seen)
    }

    fn noted(&self) -> Option<MutexGuard<'_, Sightings>> {
        Some(self.sightings.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn sighting(&self, path: &Path) -> Sighting {
        let buffer = self.buffer_at(path).map(|it| Sighting::Buffer(self.buffers[&it].clone()));
        buffer.unwrap_or_else(|| Sighting::on_disk(path))
    }

    /// Resolving is slow, and few paths can lead to a buffer.
    fn buffer_at(&self, path: &Path) -> Option<PathBuf> {
        let name = path.file_name().filter(|_| !self.buffers.is_empty())?;
        let mut names = self.buffers.keys().filter_map(|it| it.file_name());
        (names.any(|it| it.eq_ignore_ascii_case(name)) || path.is_symlink()).then_some(())?;
        resolve(path).filter(|it| self.buffers.contains_key(it))
    }

    /// The answer does not depend on whether there is such a file.
    pub fn refuses(&self, path: &Path) -> bool {
        self.reach(path).is_none()
    }

    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let path = self.reach(path).ok_or(io::ErrorKind::PermissionDenied)?;
        match self.buffers.get(&path) {
            Some(bytes) if bytes.len() as u64 > files::MAX_BYTES => Err(files::too_large()),
            Some(bytes) => Ok(bytes.to_vec()),
            None => files::read(&path),
        }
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
        if self.buffers.contains_key(&path) { Some(path) } else { dunce::canonicalize(path).ok() }
    }

    /// `None` for a buffer, of which the disk knows nothing.
    pub fn metadata(&self, path: &Path) -> Option<Metadata> {
        self.reach(path).filter(|it| !self.buffers.contains_key(it))?.metadata().ok()
    }

    /// The path by which to ask the disk. Under confinement it is the very one that was judged.
    fn reach(&self, path: &Path) -> Option<PathBuf> {
        if let Some(mut noted) = self.noted().filter(|it| !it.0.contains_key(path)) {
            noted.0.insert(path.to_owned(), self.sighting(path));
        }
        match &self.confinement {
            Some(confinement) => resolve(path).filter(|it| confinement.allows(it)),
            None => self.buffer_at(path).or_else(|| Some(path.to_owned())),
        }
    }
}
