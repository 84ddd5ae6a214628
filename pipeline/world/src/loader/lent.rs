//! Lets a database, which can borrow nothing, read from [`Files`] that are only borrowed.

use std::ffi::OsString;
use std::path::Path;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::{io, thread};

use crate::{DirEntry, File, Files};

type Question = Box<dyn FnOnce(&dyn Files) + Send>;

/// Passes each question to a thread that holds the borrow.
#[derive(Default)]
pub(super) struct Lent(Mutex<Weak<Sender<Question>>>);

impl Lent {
    /// Answers from `files` for as long as `work` runs.
    pub fn during<T>(&self, files: &dyn Files, work: impl FnOnce() -> T) -> T {
        let (sender, questions) = mpsc::channel::<Question>();
        thread::scope(|scope| {
            scope.spawn(move || questions.into_iter().for_each(|question| question(files)));
            let sender = Arc::new(sender);
            *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Arc::downgrade(&sender);
            work()
        })
    }

    fn ask<T: Send + 'static>(&self, question: impl FnOnce(&dyn Files) -> T + Send + 'static) -> T {
        let (reply, answer) = mpsc::sync_channel(1);
        let sender = (self.0.lock().unwrap_or_else(PoisonError::into_inner)).upgrade();
        let question: Question = Box::new(move |files| drop(reply.send(question(files))));
        drop(sender.expect("files are lent").send(question));
        answer.recv().expect("the lender answers")
    }
}

impl Files for Lent {
    fn read(&self, path: &Path) -> io::Result<File> {
        let path = path.to_owned();
        self.ask(move |files| files.read(&path))
    }

    fn list(&self, dir: &Path) -> io::Result<Vec<DirEntry>> {
        let dir = dir.to_owned();
        self.ask(move |files| files.list(&dir))
    }

    fn var(&self, name: &str) -> Option<OsString> {
        let name = name.to_owned();
        self.ask(move |files| files.var(&name))
    }
}
