//! A versioned JSON file that several windows may change at once.
//!
//! A change is a function. It is applied to this window's copy at once, and again by a writer
//! thread to what the file holds by then, under a lock. So no window undoes another's changes.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::writer::Writer;
use super::{Error, Report};
use crate::atomic;

const VERSION: u64 = 1;

/// What a [`JsonFile`] can hold.
pub trait Contents: Clone + Default + Serialize + DeserializeOwned + Send + 'static {}
impl<T: Clone + Default + Serialize + DeserializeOwned + Send + 'static> Contents for T {}

type Change<T> = Box<dyn Fn(&mut T) + Send>;

/// This window's copy of a stored file.
pub struct JsonFile<T> {
    value: T,
    writer: Option<Writer<Change<T>>>,
}

impl<T: Contents> JsonFile<T> {
    /// With no path, changes last only as long as the window.
    pub fn open(path: Option<PathBuf>, report: &Report) -> Self {
        let value = path.as_ref().and_then(|path| load(path, report).map_err(&**report).ok()).unwrap_or_default();
        let writer = path.map(|path| {
            let report = report.clone();
            Writer::start(move |changes: &mut Vec<Change<T>>| {
                let saved = save(&path, changes, &report);
                if !matches!(saved, Err(Error::Unsaved(_))) {
                    changes.clear();
                }
                saved.unwrap_or_else(&*report);
            })
        });
        Self { value, writer }
    }

    pub fn get(&self) -> &T {
        &self.value
    }

    pub fn flusher(&self) -> impl Fn() + Send + Sync + use<T> {
        Writer::flusher(self.writer.as_ref())
    }

    /// `change` must set what it means rather than toggle it, since it runs twice.
    pub fn change(&mut self, change: impl Fn(&mut T) + Send + 'static) {
        change(&mut self.value);
        if let Some(writer) = &self.writer {
            writer.send(Box::new(change));
        }
    }
}

/// The contents of a stored file, with the version of its format.
pub fn versioned(contents: impl Serialize) -> impl Serialize {
    #[derive(Serialize)]
    struct Versioned<T> {
        version: u64,
        #[serde(flatten)]
        contents: T,
    }
    Versioned { version: VERSION, contents }
}

/// What a file holds, for a thread that may not touch the window's copy.
pub fn peek<T: DeserializeOwned>(path: &Path) -> Option<T> {
    parse(&fs::read(path).ok()?).ok()?
}

/// `None` for a newer version.
pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<Option<T>> {
    let document: Value = serde_json::from_str(&encoding_rs::UTF_8.decode(bytes).0)?;
    match document["version"].as_u64() {
        Some(VERSION) => serde_json::from_value(document).map(Some),
        Some(later) if later > VERSION => Ok(None),
        _ => Err(serde::de::Error::missing_field("version")),
    }
}

fn load<T: Contents>(path: &Path, report: &Report) -> Result<T, Error> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(T::default()),
        read => read?,
    };
    match parse(&bytes) {
        Ok(value) => value.ok_or_else(|| Error::Newer(path.into())),
        Err(cause) => {
            let aside = super::unused_name_beside(path);
            fs::rename(path, &aside)?;
            report(Error::SetAside { path: path.into(), aside, cause: cause.to_string() });
            Ok(T::default())
        }
    }
}

fn save<T: Contents>(path: &Path, changes: &[Change<T>], report: &Report) -> Result<(), Error> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let _lock = super::lock_file(&path.with_extension("lock"))?;
    let mut contents = load(path, report)?;
    for change in changes.iter() {
        change(&mut contents);
    }

    let json = serde_json::to_vec_pretty(&versioned(contents)).map_err(io::Error::from)?;
    Ok(atomic::write(fs::canonicalize(path).as_deref().unwrap_or(path), &json)?)
}
