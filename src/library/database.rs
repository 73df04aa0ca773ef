//! One SQLite file: its numbered migrations, its backup, and what is done when it is damaged.
//!
//! A connection lasts for one piece of work, so another process can put a sound file in a damaged one's place.
//! The journal is SQLite's ordinary one, which unlike its write-ahead log works on a network home and a full disk.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use super::{Error, Report};

/// How long to wait for another process's write.
const PATIENCE: Duration = Duration::from_secs(20);

/// What a kind of database holds.
pub struct Schema {
    /// Migration `n`, counted from 1, takes a file whose `user_version` is `n - 1` to `n`. Released ones never change.
    pub migrations: &'static [&'static str],
    /// Whether the user made it. Anything else is written without waiting for the disk, and made anew if damaged.
    pub is_precious: bool,
}

/// The way to one file. It holds nothing open.
#[derive(Clone)]
pub struct Database {
    pub path: PathBuf,
    schema: &'static Schema,
    report: Report,
}

/// Why a piece of work failed, if that is because the file is not as SQLite left it.
fn damage(error: &Error) -> Option<String> {
    let Error::Database(error) = error else { return None };
    let is_corrupt = matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase));
    let is_garbled = matches!(
        error,
        rusqlite::Error::FromSqlConversionFailure(..)
            | rusqlite::Error::InvalidColumnType(..)
            | rusqlite::Error::Utf8Error(..)
    );
    (is_corrupt || is_garbled).then(|| error.to_string())
}

fn version_of(connection: &Connection) -> rusqlite::Result<usize> {
    connection.pragma_query_value(None, "user_version", |row| row.get(0))
}

impl Database {
    pub fn new(path: PathBuf, schema: &'static Schema, report: &Report) -> Self {
        Self { path, schema, report: report.clone() }
    }

    /// `work` runs again if the file turns out to be damaged.
    pub fn read<T>(&self, work: impl Fn(&Connection) -> rusqlite::Result<T>) -> Result<T, Error> {
        self.with_recovery(|connection| work(connection))
    }

    /// The same, in one transaction.
    pub fn write<T>(&self, work: impl Fn(&Connection) -> rusqlite::Result<T>) -> Result<T, Error> {
        self.with_recovery(|connection| {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let result = work(&transaction)?;
            transaction.commit().map(|()| result)
        })
    }

    fn with_recovery<T>(&self, work: impl Fn(&mut Connection) -> rusqlite::Result<T>) -> Result<T, Error> {
        let attempt = || Ok(work(&mut self.connect()?)?);
        if self.is_lost() {
            self.recover("its file was empty or gone", &|| self.is_lost())?;
        }
        let outcome = attempt();
        let Some(cause) = outcome.as_ref().err().and_then(damage) else { return outcome };
        self.recover(&cause, &|| attempt().err().as_ref().and_then(damage).is_some())?;
        attempt()
    }

    fn connect(&self) -> Result<Connection, Error> {
        fs::create_dir_all(self.path.parent().unwrap_or(&self.path))?;
        let mut connection =
            Connection::open_with_flags(&self.path, OpenFlags::default() - OpenFlags::SQLITE_OPEN_URI)?;
        connection.busy_timeout(PATIENCE)?;
        connection.pragma_update(None, "synchronous", if self.schema.is_precious { "FULL" } else { "OFF" })?;
        let latest = self.schema.migrations.len();
        if version_of(&connection)? < latest {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            // Another process may have got there first.
            for (index, migration) in self.schema.migrations.iter().enumerate().skip(version_of(&transaction)?) {
                transaction.execute_batch(migration)?;
                transaction.pragma_update(None, "user_version", index + 1)?;
            }
            transaction.commit()?;
        }
        if version_of(&connection)? > latest { Err(Error::Newer(self.path.clone())) } else { Ok(connection) }
    }

    fn backup_path(&self) -> PathBuf {
        self.path.with_extension("backup.sqlite")
    }

    /// SQLite would take an empty file for a new one.
    fn is_lost(&self) -> bool {
        let is_empty = || {
            fs::metadata(&self.path)
                .map_or_else(|error| error.kind() == std::io::ErrorKind::NotFound, |it| it.len() == 0)
        };
        self.schema.is_precious && is_empty() && self.backup_path().exists()
    }

    fn lock(&self) -> std::io::Result<File> {
        super::lock_file(&self.path.with_added_extension("lock"))
    }

    /// Puts the backup, or nothing, in the file's place, unless another process has done so meanwhile.
    fn recover(&self, cause: &str, is_still_damaged: &dyn Fn() -> bool) -> Result<(), Error> {
        let _lock = self.lock()?;
        if !is_still_damaged() {
            return Ok(());
        }
        // A journal that outlived its file would be played into the new one.
        let _ = fs::remove_file(format!("{}-journal", self.path.display()));
        if !self.schema.is_precious {
            return Ok(fs::remove_file(&self.path)?);
        }
        let aside = super::unused_name_beside(&self.path);
        if self.path.exists() {
            fs::copy(&self.path, &aside)?;
        }
        if is_sound(&self.backup_path()) {
            let copy = self.path.with_added_extension("restoring");
            fs::copy(self.backup_path(), &copy)?;
            File::open(&copy)?.sync_all()?;
            fs::rename(copy, &self.path)?;
            (self.report)(Error::Restored(cause.into()));
        } else {
            if self.backup_path().exists() {
                fs::rename(self.backup_path(), super::unused_name_beside(&self.path))?;
            }
            let _ = fs::remove_file(&self.path);
            (self.report)(Error::SetAside { path: self.path.clone(), aside, cause: cause.into() });
        }
        Ok(())
    }

    /// Makes a new backup, if the file has changed since the last and that is at least this old.
    pub fn back_up(&self, least_age: Duration) -> Result<(), Error> {
        let time_of = |path: &Path| fs::metadata(path).and_then(|metadata| metadata.modified()).ok();
        let backed_up = time_of(&self.backup_path()).unwrap_or(SystemTime::UNIX_EPOCH);
        let is_due = backed_up.elapsed().map_or(true, |age| age >= least_age);
        if !is_due || time_of(&self.path).is_none_or(|changed| changed < backed_up) {
            return Ok(());
        }
        let copy = self.path.with_added_extension("copying");
        let _lock = self.lock()?;
        let _ = fs::remove_file(&copy);
        // This reads every table, so a damaged file fails here and never replaces a sound backup.
        let name = rusqlite::types::ValueRef::Text(copy.as_os_str().as_encoded_bytes());
        let copied = self.connect()?.execute("VACUUM INTO ?", [name]);
        if let Err(error) = copied {
            let _ = fs::remove_file(&copy);
            return Err(error.into());
        }
        File::open(&copy)?.sync_all()?;
        Ok(fs::rename(copy, self.backup_path())?)
    }
}

fn is_sound(path: &Path) -> bool {
    let check = || -> rusqlite::Result<bool> {
        let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        let verdict: String = connection.pragma_query_value(None, "quick_check", |row| row.get(0))?;
        Ok(verdict == "ok" && version_of(&connection)? > 0)
    };
    check().unwrap_or(false)
}

/// A value as JSON, for a column.
pub fn to_json(value: &impl serde::Serialize) -> rusqlite::Result<String> {
    serde_json::to_string(value).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}

/// The JSON in a column.
pub fn from_json<T: serde::de::DeserializeOwned>(row: &rusqlite::Row<'_>, column: usize) -> rusqlite::Result<T> {
    let garbled = |error: serde_json::Error| {
        rusqlite::Error::FromSqlConversionFailure(column, rusqlite::types::Type::Text, error.into())
    };
    serde_json::from_slice(row.get_ref(column)?.as_bytes()?).map_err(garbled)
}
