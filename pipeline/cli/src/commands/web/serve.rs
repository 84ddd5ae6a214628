//! `vxcook web --serve`, with or without `--watch`.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use vxcook_cook::{Changes, Failure, Report};
use vxcook_core::Bundle;
use vxcook_model::Digest;

use super::server::Server;
use super::site::{Site, Sources};
use super::{Args, Plan, player};
use crate::Context;
use crate::commands::cook::preview::errors_in_brief;
use crate::progress::{self, Progress};
use crate::report::{self, say};

/// How often Ctrl-C and an edited script are looked for.
const PAUSE: Duration = Duration::from_millis(50);

/// Serves until Ctrl-C.
pub(super) fn run(mut plan: Plan<'_>, args: &Args) -> anyhow::Result<()> {
    progress::catch_interrupts();
    if args.watch || args.poll.is_some() {
        return watch(plan, args);
    }
    let server = Server::start(args.port, plan.cook_once()?)?;
    say(format_args!("serving {} until Ctrl-C", server.address()));
    while !progress::interrupted() {
        std::thread::sleep(PAUSE);
    }
    Ok(())
}

fn watch(mut plan: Plan<'_>, args: &Args) -> anyhow::Result<()> {
    let polling = |ms| Changes::Polling(Duration::from_millis(ms));
    let changes = args.poll.map_or(Changes::Events, polling);
    let site = plan.sources.site(None)?;
    let server = Server::start(args.port, live(&site, None))?;
    say(format_args!("serving {} until Ctrl-C", server.address()));
    plan.context.warn_of_publishers_content(&plan.out);
    let feed = Feed {
        context: plan.context,
        args,
        out: plan.out,
        server,
        sources: plan.sources,
        site,
        cooked: None,
        errors: None,
        edits: None,
    };
    let progress = Progress::new();
    std::thread::scope(|scope| {
        let (sender, outcomes) = mpsc::channel();
        scope.spawn(move || feed.run(&outcomes));
        vxcook_cook::watch(&mut plan.cooker, changes, &progress, |outcome| {
            _ = sender.send(outcome.clone());
            progress.clear();
            plan.printer.while_watching(outcome);
        });
    });
    Ok(())
}

/// Hands each cook and each edited script to the server and the folder.
struct Feed<'a> {
    context: &'a Context,
    args: &'a Args,
    out: PathBuf,
    server: Server,
    sources: Sources,
    /// The last that could be made, and the last cook that worked.
    site: Site,
    cooked: Option<Report>,
    /// Those of the last cook.
    errors: Option<String>,
    edits: Option<Receiver<Bundle>>,
}

impl Feed<'_> {
    fn run(mut self, outcomes: &Receiver<Result<Report, Failure>>) {
        loop {
            let mut done = Ok(());
            match outcomes.recv_timeout(PAUSE) {
                Ok(Ok(cooked)) => {
                    (self.cooked, self.errors) = (Some(cooked), None);
                    done = self.find_script();
                }
                Ok(Err(failure)) => self.errors = Some(errors_in_brief(&failure)),
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    match self.edits.iter().flat_map(|it| it.try_iter()).last() {
                        None => continue,
                        edited => self.sources.script = edited,
                    }
                }
            }
            // Trouble such as a full disk may be over by the next save.
            if let Err(error) = done.and_then(|()| self.publish()) {
                if !error.is::<report::Reported>() {
                    report::error(&error);
                }
                let errors = format!("error: {error:#}");
                self.server.publish(live(&self.site, Some(&errors)));
            }
        }
    }

    /// A save of the project's file may have added a script, removed it or named another.
    fn find_script(&mut self) -> anyhow::Result<()> {
        let files = self.args.guest.find(self.context)?;
        let script = files.as_ref().map(|it| it.read()).transpose()?;
        if script.is_some() != self.sources.script.is_some() {
            self.sources.player = player::read(self.args.player.as_deref(), script.is_some())?;
        }
        if script != self.sources.script || self.edits.is_none() {
            self.edits = (files.zip(script.clone())).map(|(files, now)| files.follow(now));
            self.sources.script = script;
        }
        Ok(())
    }

    fn publish(&mut self) -> anyhow::Result<()> {
        self.site = self.sources.site(self.cooked.as_ref())?;
        self.server
            .publish(live(&self.site, self.errors.as_deref()));
        match self.cooked {
            Some(_) => self.site.write(&self.out),
            None => Ok(()),
        }
    }
}

/// The site as a page that follows the cooks gets it. The folder never says so, and can be published.
fn live(site: &Site, errors: Option<&str>) -> Site {
    let mut site = site.clone();
    site.manifest["errors"] = errors.into();
    // A digest and not a count, so that a page also follows a server that has been restarted.
    let revision = Digest::of_bytes(site.manifest.to_string().as_bytes());
    site.manifest["revision"] = revision.to_string().into();
    site
}
