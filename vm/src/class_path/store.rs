//! Folders and jars: where class files are kept, by relative path.

use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashSet;
use zip::ZipArchive;
use zip::result::ZipError;

use crate::bytecode::limits;
use crate::diagnostic::Diagnostic;

type Archive = ZipArchive<BufReader<File>>;

/// A folder or a jar.
#[derive(Debug)]
pub struct Store {
    path: PathBuf,
    jar: Option<Mutex<Archive>>,
}

/// The main section of a jar's manifest.
#[derive(Default)]
pub struct Manifest {
    pub main_class: Option<String>,
    pub class_path: Vec<PathBuf>,
}

impl Store {
    pub fn folder(path: &Path) -> Store {
        Store { path: path.into(), jar: None }
    }

    pub fn jar(path: &Path) -> Result<Store, Diagnostic> {
        let file = File::open(path).map_err(|error| unreadable(path, &error))?;
        if file.metadata().is_ok_and(|metadata| metadata.len() > limits::JAR_BYTES as u64) {
            return Err(unreadable(path, &too_large(limits::JAR_BYTES)));
        }
        let archive = ZipArchive::new(BufReader::new(file)).map_err(|error| {
            Diagnostic::error(format!("not a valid jar: {error}")).within(path.display().to_string())
        })?;
        Ok(Store { path: path.into(), jar: Some(Mutex::new(archive)) })
    }

    fn archive(&self) -> Option<MutexGuard<'_, Archive>> {
        self.jar.as_ref().map(|jar| jar.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// How messages name a file in the store.
    pub fn locate(&self, file: &str) -> PathBuf {
        if self.jar.is_some() { format!("{}!/{file}", self.path.display()).into() } else { self.path.join(file) }
    }

    pub fn read(&self, file: &str) -> Result<Option<Vec<u8>>, Diagnostic> {
        let read = match self.archive() {
            None => read_file(&self.path.join(file)),
            Some(mut archive) => match archive.by_name(file) {
                Ok(entry) => read_limited(entry.size(), entry),
                Err(ZipError::FileNotFound) => return Ok(None),
                Err(error) => Err(io::Error::other(error)),
            },
        };
        let is_absent = |kind| {
            use ErrorKind::{InvalidFilename, InvalidInput, NotADirectory, NotFound};
            self.jar.is_none() && matches!(kind, NotFound | NotADirectory | InvalidFilename | InvalidInput)
        };
        match read {
            Err(error) if is_absent(error.kind()) => Ok(None),
            read => read.map(Some).map_err(|error| unreadable(&self.locate(file), &error)),
        }
    }

    /// The relative path of every file, sorted.
    pub fn files(&self) -> Result<Vec<String>, Diagnostic> {
        let mut files = Vec::new();
        match self.archive() {
            Some(archive) => files.extend(archive.file_names().flatten().map(String::from)),
            None => walk(&self.path, "", &mut FxHashSet::default(), &mut files)?,
        }
        files.sort();
        Ok(files)
    }

    pub fn manifest(&self) -> Result<Manifest, Diagnostic> {
        let mut manifest = Manifest::default();
        let Some(bytes) = self.read("META-INF/MANIFEST.MF")? else { return Ok(manifest) };
        // A line that starts with a space continues the one before, perhaps in the middle of a character.
        let mut joined = Vec::new();
        for line in bytes.split(|byte| *byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line)) {
            match line {
                [] => break,
                [b' ', rest @ ..] => joined.extend(rest),
                _ => joined.extend(b"\n".iter().chain(line)),
            }
        }
        for (key, value) in String::from_utf8_lossy(&joined).lines().filter_map(|line| line.split_once(':')) {
            match key.trim_start_matches('\u{feff}').to_ascii_lowercase().as_str() {
                "main-class" => manifest.main_class = Some(value.trim().replace('/', ".")),
                "class-path" => {
                    let beside = |url: &str| self.path.with_file_name(url.replace("%20", " "));
                    manifest.class_path = value.split_whitespace().map(beside).collect();
                }
                _ => {}
            }
        }
        Ok(manifest)
    }
}

/// `seen` holds the real path of each folder walked, as links can form cycles.
fn walk(folder: &Path, prefix: &str, seen: &mut FxHashSet<PathBuf>, files: &mut Vec<String>) -> Result<(), Diagnostic> {
    let failed = |error| unreadable(folder, &error);
    if prefix.matches('/').count() > limits::NESTING {
        return Err(failed(io::Error::other(format!("folders nest more than {} deep", limits::NESTING))));
    }
    if !seen.insert(folder.canonicalize().map_err(failed)?) {
        return Ok(());
    }
    for entry in fs::read_dir(folder).map_err(failed)? {
        let entry = entry.map_err(failed)?;
        let Ok(name) = entry.file_name().into_string() else { continue };
        if !entry.path().is_dir() {
            files.push(format!("{prefix}{name}"));
        } else if !name.contains('.') {
            walk(&entry.path(), &format!("{prefix}{name}/"), seen, files)?;
        }
    }
    Ok(())
}

/// Reads a whole file, unless it is over the limit.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    read_limited(file.metadata()?.len(), file)
}

/// The stated size lets a large file be refused unread, but it may be false.
fn read_limited(stated: u64, reader: impl Read) -> io::Result<Vec<u8>> {
    let limit = limits::FILE_BYTES as u64;
    if stated <= limit {
        let mut bytes = Vec::with_capacity(stated as usize);
        if reader.take(limit + 1).read_to_end(&mut bytes)? <= limits::FILE_BYTES {
            return Ok(bytes);
        }
    }
    Err(too_large(limits::FILE_BYTES))
}

fn too_large(limit: usize) -> io::Error {
    io::Error::other(format!("it is larger than the limit of {} MiB", limit >> 20))
}

pub fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot read `{}`: {error}", path.display()))
}
